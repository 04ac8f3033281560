"""How long tables take to read, and how quickly files past the limits are refused. The projects are invented."""

import io
import random
import time
import tracemalloc
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import pandas as pd

from core.errors import UserError
from core.sources import limits
from core.sources.opening import open_file
from core.sources.reading import Choices
from core.spreadsheets import to_xlsx

SIZES = (5_000, 20_000, 80_000)
WORDS = ("arbres", "école", "piste", "cyclable", "jardin", "partagé", "fontaine", "bancs", "pour", "le", "quartier")


def projects(count: int) -> pd.DataFrame:
    """A demanding table: French headers and amounts, HTML in every description, an address in one of twenty."""
    draw = random.Random(0)

    def sentence(length: int) -> str:
        return " ".join(draw.choices(WORDS, k=length)).capitalize()

    return pd.DataFrame(
        {
            "N°": f"{number:06}",
            "Nom du projet": sentence(6),
            "Description": f"<p>{sentence(20)}&nbsp;!</p><p>{sentence(15)}</p>" + "a@example.org" * (number % 20 == 0),
            "Thématique": draw.choice(WORDS),
            "Quartier": f"Quartier {number % 20}",
            "Coût estimé": f"{draw.randint(1, 900)} {draw.randint(100, 999)},00 €",
            "Nombre de voix": draw.randint(0, 5000),
        }
        for number in range(count)
    )


def read(name: str, content: bytes) -> int:
    return len(open_file(name, content).read(Choices(), finished=True).campaigns[0].projects)


def seconds(work: Callable[[], object], runs: int) -> float:
    """The best of a few runs."""
    times = []
    for _run in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def refuse(name: str, content: bytes) -> None:
    with suppress(UserError):
        read(name, content)
        raise AssertionError(f"{name} was not refused")


def workbook_with(rows: bytes) -> bytes:
    """A workbook with these rows added to its sheet's XML."""
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(to_xlsx({"projects": projects(3)}))) as source,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"</sheetData>", rows + b"</sheetData>"))
    return packed.getvalue()


def past_the_limits() -> dict[str, tuple[str, bytes]]:
    header, row = b"title,cost,votes\n", b"Trees for the school,45000,412\n"
    cells = b"".join(b'<c r="%c%%(n)d"><v>1</v></c>' % letter for letter in b"ABCDEFG")
    xml_rows = b"".join(b"<row>" + cells % {b"n": n} + b"</row>" for n in range(5, limits.MAX_ROWS + 100))
    return {
        "Bytes": ("a.csv", header + row * (limits.MAX_BYTES // len(row) + 1)),
        "Rows of CSV": ("a.csv", header + row * 1_000_000),
        "Rows of XLSX": ("a.xlsx", workbook_with(xml_rows)),
        "Rows of .pb": ("a.pb", b"META\nkey;value\nPROJECTS\nproject_id;cost\n" + b"1;2\n" * 1_000_000),
        "Unpacked size": ("a.xlsx", workbook_with(b" " * limits.MAX_UNPACKED_BYTES)),
        "A cell in the far corner": ("a.xlsx", workbook_with(b'<row><c r="XFD1048576"><v>1</v></c></row>')),
        "Length of a cell": ("a.csv", header + b"x" * 5_000_000 + b",1,1\n"),
    }


def main() -> None:
    print("| Format | Rows | MB | Seconds | µs a row |\n|---|---|---|---|---|")
    for count in SIZES:
        table = projects(count)
        files = {"CSV": table.to_csv(sep=";", index=False).encode("cp1252"), "XLSX": to_xlsx({"projects": table})}
        for kind, content in files.items():
            work = partial(read, f"projects.{kind.lower()}", content)
            assert work() == count
            taken = seconds(work, 3 if count < SIZES[-1] else 1)
            print(f"| {kind} | {count:,} | {len(content) / 1e6:.1f} | {taken:.2f} | {taken / count * 1e6:.0f} |")
    print("\n| Past the limit on | Refused in (s) | Peak of Python's memory (MB) |\n|---|---|---|")
    for limit, file in past_the_limits().items():
        taken = seconds(partial(refuse, *file), 2)
        tracemalloc.start()
        refuse(*file)
        print(f"| {limit} | {taken:.2f} | {tracemalloc.get_traced_memory()[1] / 1e6:.0f} |")
        tracemalloc.stop()


if __name__ == "__main__":
    main()
