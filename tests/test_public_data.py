import io
import tarfile

import pytest

from tests import public_data

PB = b"META\r\nkey;value\r\nPROJECTS\r\nproject_id;cost\r\n1;5\r\nVOTES\r\nvoter_id;vote\r\n"
FILES = {
    "README.md": b"",
    "data/table.csv": b"a;b",
    "pb_files/France_Toulouse_2024.pb": PB + b"1;1\r\n",
    "pb_files/Poland_Zabrze_2021.pb": PB + b"1;1\r\n",
    "pb_files/Poland_Warszawa_2026.pb": PB,
}


def github_archive(path):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, data in FILES.items():
            member = tarfile.TarInfo(f"repository-commit/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return 200, {}, content.getvalue()


def test_the_tests_get_their_data_in_three_requests_and_resume(http_server, monkeypatch, tmp_path):
    github = http_server(lambda path: (429, {}, b"") if "pabulib" in path else github_archive(path))
    monkeypatch.setattr(public_data, "HOST", github.url)
    with pytest.raises(OSError, match="429"):
        public_data.download_mirror(tmp_path)
    github.answer = github_archive
    public_data.download_mirror(tmp_path)
    kept = {path.name: path.read_bytes() for path in tmp_path.glob("pabulib/pabulib_files/pb_files/*")}
    assert kept == {"France_Toulouse_2024.pb": PB + b"1;1\r\n", "Poland_Zabrze_2021.pb": PB}
    assert (tmp_path / "juano-/toulouse-pb-ia/data/table.csv").exists() and len(github.asked) == 4
