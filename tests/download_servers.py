"""Stand-ins on loopback for GitHub's raw files and for the Hugging Face hub."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest

from core.public_cities import catalogue

COMMIT = "0" * 40
SIGN_IN_PAGE = b"<!DOCTYPE html>\n<html><head><title>Guest Wi-Fi</title></head>\n<body>Please sign in.</body></html>\n"


class Server(ThreadingHTTPServer):
    """`answer(path)` gives a status, headers and a body. `asked` lists the paths."""

    request_queue_size = 64

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.asked, self.lock = answer, [], threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, request, client_address):
        pass  # The client hangs up once it has read what it needs.


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(urlsplit(self.path).path) if self.command != "CONNECT" else self.path
        with self.server.lock:
            self.server.asked.append(path)
            status, headers, body = self.server.answer(path)
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_HEAD = do_CONNECT = do_GET

    def log_message(self, *details):
        pass


@pytest.fixture
def http_server():
    """`http_server(answer)` starts a Server."""
    started = []

    def start(answer):
        started.append(Server(answer))
        threading.Thread(target=started[-1].serve_forever, args=(0.02,), daemon=True).start()
        return started[-1]

    yield start
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture
def github(home, http_server, monkeypatch):
    """The app's source of data, with an invented file for each contest of the catalogue."""
    monkeypatch.setattr("core.sources.downloads._pauses", {})
    server = http_server(invented_file)
    monkeypatch.setenv("BALLOTCAST_MIRROR", server.url)
    return server


def invented_file(path):
    stem = path.rpartition("/")[2].removesuffix(".pb")
    for city, cycles in catalogue().items():
        for cycle, stems in cycles.items():
            if stem in stems:
                district = stem.partition(str(cycle))[2].strip("_")
                meta = f"unit;{city}\ninstance;{cycle}\nsubunit;{district}\nbudget;9000\nnum_projects;12\nrule;greedy\n"
                rows = "".join(f"{at};Bench {at};{at}000;{at * 7 % 13 + 5}\n" for at in range(1, 13))
                text = f"META\nkey;value\n{meta}PROJECTS\nproject_id;name;cost;votes\n{rows}VOTES\nvoter_id;vote\n"
                return 200, {}, text.encode()
    return 404, {}, b"404: Not Found"


def limited(files, headers, status=429):
    """GitHub's answers once `files` requests have used up its limit. Set `.left` to lift it."""

    def answer(path):
        answer.left -= 1
        return invented_file(path) if answer.left >= 0 else (status, headers, b"429: Too Many Requests")

    answer.left = files
    return answer


def hub_with(files):
    """The hub's answers for one model with these files: its revision, its tree and the files themselves."""

    def answer(path):
        if "/resolve/" in path:
            content = files[path.split("/", 5)[5]]
            return 200, {"X-Repo-Commit": COMMIT, "ETag": f'"{hashlib.sha1(content).hexdigest()}"'}, content
        tree = [
            {"type": "file", "path": name, "size": len(content), "oid": hashlib.sha1(content).hexdigest()}
            for name, content in files.items()
        ]
        model = {"id": "org/model", "sha": COMMIT, "siblings": [{"rfilename": name} for name in files]}
        return 200, {"Content-Type": "application/json"}, json.dumps(tree if "/tree/" in path else model).encode()

    return answer
