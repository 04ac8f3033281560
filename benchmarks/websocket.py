"""A server, and visitors who talk to it as a browser does, without the cost of drawing."""

import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

from core.settings import ROOT

PASSWORD = secrets.token_urlsafe()


@contextmanager
def server(script: Path = ROOT / "streamlit_app.py") -> Iterator[tuple[int, int]]:
    """The port and the process id, as soon as it listens."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "streamlit", "run", str(script), f"--server.port={port}", "--server.headless=true"]
    environment = os.environ | {"BALLOTCAST_ORGANIZER_PASSWORD": PASSWORD}
    process = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        for _attempt in range(3000):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.02)
        yield port, process.pid
    finally:
        process.kill()
        process.wait()


class Visitor:
    def __init__(self, port: int) -> None:
        address = f"127.0.0.1:{port}"
        self.socket = connect(
            f"ws://{address}/_stcore/stream",
            max_size=None,
            proxy=None,
            additional_headers={"Origin": f"http://{address}"},
        )
        self.widgets: dict[str, str] = {}  # Ids by label.
        self.headline = ""  # The HTML of the forecast on the last page.
        self.errors = 0

    def run(self, page: str = "", values: dict[str, Any] | None = None) -> float:
        """Run a page with these values, by widget label, where True presses a button. Returns the seconds."""
        message, started = BackMsg(), time.perf_counter()
        message.rerun_script.page_name = page
        for label, value in (values or {}).items():
            kind: dict[str, Any] = {"trigger_value" if value is True else "string_value": value}
            message.rerun_script.widget_states.widgets.append(WidgetState(id=self.widgets[label], **kind))
        self.socket.send(message.SerializeToString())
        self.headline = ""
        while True:
            received = ForwardMsg.FromString(self.socket.recv(600, decode=False))
            if (
                received.WhichOneof("type") == "script_finished"
                and received.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return time.perf_counter() - started
            self._note(received.delta.new_element)

    def sign_in(self) -> None:
        self.run("settings")
        self.run("settings", {"Organizers' password": PASSWORD, "Sign in": True})

    def _note(self, element: Any) -> None:
        kind = element.WhichOneof("type")
        if kind in ("text_input", "text_area", "button", "selectbox"):
            self.widgets[getattr(element, kind).label] = getattr(element, kind).id
        elif kind == "html" and element.html.body.startswith('<section class="bc-headline">'):
            self.headline = element.html.body
        self.errors += kind == "exception" or (kind == "alert" and element.alert.format == element.alert.ERROR)
