"""A city's primers, its organizer's and those that ship with Ballotcast, and which of them are in use."""

import json
from dataclasses import astuple, dataclass
from functools import cache

import pandas as pd

from .. import disk
from ..campaign import History
from ..forecast.learned.checks import PrimerGain, primer_gain
from ..forecast.primer import PRIMER_COLUMNS, Primer
from ..i18n import _, number
from ..jobs import Progress
from ..llm.runner import Llm
from ..settings import DATA
from ..text import encoder
from ..workspace.identity import digest
from ..workspace.primers import keep_primer, saved_primers
from ..workspace.records import SavedPrimer
from ..workspace.store import locked
from .prompt import PrimerPrompt
from .table import read_primer
from .writing import pasted_primer, write_primer

_GAIN_KEPT_SECONDS = 7 * 24 * 3600  # A new release of the model may weigh the primer otherwise.


@dataclass(frozen=True, eq=False)
class CityPrimer:
    primer: Primer
    key: str  # Of its record. Empty for one that ships with Ballotcast.
    gain: PrimerGain | None  # None where its author saw every cycle.

    @property
    def in_use(self) -> bool:
        return not (self.gain and self.gain.hurts)

    def describe_gain(self) -> str:
        if not self.gain:
            return _("Its gain will be measured once there are results that its author has not seen.")
        values = {
            "cycle": self.gain.cycle,
            "before": number(self.gain.tau_without, 2),
            "after": number(self.gain.tau_with, 2),
        }
        return _("Tested on {cycle}, which its author had not seen: τ {before} without it, {after} with it.", **values)


def primers_for(city_id: str, history: History) -> tuple[Primer, ...]:
    """The primers that `learned` may use with this history: pass them as `Options(primers=...)`.

    Args:
        city_id: `City.id`.
        history: The cycles before the one to forecast. A primer whose author saw a later one is left out, and so is
            one that made the forecast of these cycles worse.
    """
    return tuple(one.primer for one in city_primers(city_id, history) if one.in_use)


def city_primers(city_id: str, history: History) -> list[CityPrimer]:
    own = [(_primer(saved), saved.key) for saved in saved_primers(city_id)] if city_id else []
    primers = [*((primer, "") for primer in _shipped(city_id)), *own]
    return [CityPrimer(primer, key, _gain(primer, history)) for primer, key in primers if primer.saw_only(history)]


def save_primer(city_id: str, primer: Primer, seen: History) -> None:
    """It replaces the one that the same author wrote from the same cycles."""
    rows = primer.examples[PRIMER_COLUMNS].astype(object).where(primer.examples.notna(), None)
    examples = list(rows.itertuples(index=False, name=None))
    keep_primer(SavedPrimer(city_id, primer.source, primer.last_cycle or 0, [past.id for past in seen], examples))


def save_written(city_id: str, prompt: PrimerPrompt, llm: Llm, progress: Progress) -> tuple[Primer, list[str]]:
    primer, notes = write_primer(prompt, llm, progress)
    save_primer(city_id, primer, prompt.history)
    return primer, notes


def save_pasted(city_id: str, prompt: PrimerPrompt, answer: str, assistant: str) -> tuple[Primer, list[str]]:
    """Adds the answer to what this assistant has written from the same cycles."""
    with locked():
        same = (assistant.strip(), prompt.last_cycle)
        earlier = [_primer(one) for one in saved_primers(city_id) if (one.source, one.last_cycle) == same]
        primer, notes = pasted_primer(prompt, answer, assistant, next(iter(earlier), None))
        save_primer(city_id, primer, prompt.history)
    return primer, notes


def _primer(saved: SavedPrimer) -> Primer:
    examples = pd.DataFrame(saved.examples, columns=PRIMER_COLUMNS).astype({"cost": float, "votes": float})
    return Primer(examples, saved.source, saved.last_cycle)


@cache
def _shipped(city_id: str) -> list[Primer]:
    return [read_primer(path)[0] for path in sorted((DATA / "primers").glob(f"{city_id}-*.csv"))]


def _gain(primer: Primer, history: History) -> PrimerGain | None:
    """Kept on the disk, since measuring it takes two fits."""
    if not history or primer.last_cycle == history[-1].cycle:
        return None
    store = disk.cache("primer-gains")
    key = digest(primer.fingerprint, [past.fingerprint for past in history], encoder.available())
    if (stored := store.get(key)) is None:
        gain = primer_gain(primer, history)
        stored = json.dumps(gain and astuple(gain)).encode()
        store.set(key, stored, expire=_GAIN_KEPT_SECONDS)
    fields = json.loads(stored)
    return PrimerGain(*fields) if fields else None
