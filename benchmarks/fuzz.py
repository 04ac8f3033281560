"""Damaged input for the readers, which must answer with a result or a message, and soon.

python -m benchmarks.fuzz [seconds for each reader] [seed]
"""

import io
import math
import random
import sys
import time
import traceback
import zipfile
from collections.abc import Callable
from contextlib import suppress

from core.errors import UserError
from core.sources.files import as_table
from core.sources.opening import open_file
from core.sources.pb import campaign_from_pb, read_pb
from core.sources.reading import Choices
from core.sources.table.numbers import Ambiguous, parse_numbers
from core.spreadsheets import to_csv, to_xlsx

from .reading import projects

HANG_SECONDS = 2
PB = (
    b"META\nkey;value\nunit;Inventon\ninstance;2025\nnum_projects;2\nnum_votes;2\nbudget;900\nmax_length;2\n"
    b'PROJECTS\nproject_id;name;cost;votes;selected\n1;"Pond; deep";500.5;2;1\n2;Park;400;1;0\n'
    b"VOTES\nvoter_id;vote;points\n1;1,2;3,1\n2;1;4\n"
)
CSV = (
    "Budget 2025;;;;;;;;\n\nid;title/fr;description/fr;Année;Coût (€);Voix;Budget;Statut;Auteur\n"
    '01;Mare;"<p>Un\nétang</p>";2025;45 000,50;1 310;90000;retenu;Léa Fictive\n'
    "02;Parc;a@example.org;2025;1,2 mln;0;90000;rejeté;Max\n;Total;;;1 245 000,50;1 310;;;\n"
).encode()
PIECES = [
    *(
        piece.encode()
        for piece in ("€", "²", "\u202f", "\ufeff", "1e999", "nan", "-1", " mln", "&#0;", "<!--", "Total")
    ),
    *(bytes([byte]) for byte in b';,.\t"\n\r\0\xff@ 09'),
    *(b"\nMETA\n", b"\nPROJECTS\n", b"\nVOTES\n", b"score", b"cost", b"9" * 400, b"999999999"),
]


def damaged(content: bytes, draw: random.Random) -> bytes:
    """Spans are dropped, replaced or moved, and now and then repeated often enough to expose a quadratic step."""
    for _step in range(draw.choice((1, 1, 2, 5))):
        at, other = draw.randint(0, len(content)), draw.randint(0, len(content))
        piece = draw.choice((b"", draw.choice(PIECES), draw.choice(PIECES), draw.randbytes(2), content[other:][:20]))
        times = 5000 if draw.random() < 0.01 else 1
        content = content[:at] + piece * times + content[at + draw.choice((0, 0, 1, 3, 10, 10, 10**6)) :]
    return content


def damaged_workbook(content: bytes, draw: random.Random) -> bytes:
    """Mostly damaged inside, since a checksum would stop the rest at the door."""
    if draw.random() < 0.2:
        return damaged(content, draw)
    packed = io.BytesIO()
    victim = draw.choice(("xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/workbook.xml"))
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(packed, "w") as target:
        for name in source.namelist():
            target.writestr(name, damaged(source.read(name), draw) if name == victim else source.read(name))
    return packed.getvalue()


def read_file(content: bytes) -> None:
    reading = open_file("fuzz", content).read(Choices(), finished=(True, False, None)[len(content) % 3])
    to_csv(as_table(reading.campaigns))


def read_ballots(content: bytes) -> None:
    campaign_from_pb([read_pb(io.BytesIO(content), "fuzz.pb", ballots=True)])


def read_numbers(content: bytes) -> None:
    with suppress(Ambiguous):
        values = parse_numbers(content.decode(errors="replace").split(";")).values
        assert all(math.isnan(value) or 0 <= value < math.inf for value in values)


def fuzz(label: str, read: Callable[[bytes], None], make: Callable[[], bytes], seconds: float) -> bool:
    """Print a row of the table, and say whether all went well."""
    runs = refused = crashes = hangs = 0
    slowest, end = 0.0, time.monotonic() + seconds
    while time.monotonic() < end:
        content, start = make(), time.perf_counter()
        try:
            read(content)
        except UserError:
            refused += 1
        except Exception:
            crashes += 1
            print(content[:600], traceback.format_exc(), file=sys.stderr)
        taken = time.perf_counter() - start
        runs, hangs, slowest = runs + 1, hangs + (taken > HANG_SECONDS), max(slowest, taken)
    print(f"| {label} | {runs:,} | {refused:,} | {crashes} | {hangs} | {slowest:.2f} |")
    return not (crashes or hangs)


def main(seconds: int = 15, seed: int = 0) -> None:
    draw = random.Random(seed)
    amounts = "45 000,00 €;$1,200.50;150.000;1,2 mln;4.5E+04".encode()
    workbook = to_xlsx({"projects": projects(3)})
    print(
        f"| Reader | Inputs | Refused | Tracebacks | Over {HANG_SECONDS} s | Slowest (s) |\n|---|---|---|---|---|---|"
    )
    results = [
        fuzz("Numbers", read_numbers, lambda: damaged(amounts, draw), seconds),
        fuzz(".pb with ballots", read_ballots, lambda: damaged(PB, draw), seconds),
        fuzz(".pb as an upload", read_file, lambda: damaged(PB, draw), seconds),
        fuzz("CSV", read_file, lambda: damaged(CSV, draw), seconds),
        fuzz("XLSX", read_file, lambda: damaged_workbook(workbook, draw), seconds),
    ]
    sys.exit(not all(results))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
