"""Whether an LLM has seen a campaign in training, after section 4.2 of Zambrano et al. (2025).

Each answer is scored against its own project and against the other sampled ones. The second is what chance
and general knowledge give, so only a gap between the two suggests memory.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd

from ..campaign import Campaign
from ..forecast.prompts.base import as_json
from ..i18n import N_, _
from ..jobs import Progress
from ..llm.chat import Request
from ..llm.forms import Form, WholeNumber, asked_for
from ..llm.runner import Llm
from ..text.boilerplate import own_words
from ..text.words import fold, words

SAMPLE = 20
_OPENING_WORDS = 15
_PHRASE_WORDS = 5
_NEARLY_EXACT = 0.02
_PERMUTATIONS = 2000
_FEWEST_ANSWERS = 10
_TASK = "These projects were on the participatory budget ballot of {city} in {cycle}. Recall the published record."


def _recited(answer: str, real: str) -> float:
    """The share of the real text's five-word phrases that the answer has. A paraphrase has next to none."""
    ours, theirs = (
        {tuple(found[at : at + _PHRASE_WORDS]) for at in range(len(found) - _PHRASE_WORDS + 1)}
        for found in (words(answer), words(real)[:80])
    )
    return len(ours & theirs) / max(len(theirs), 1)


def _exact(answer: int, real: float) -> float:
    return float(abs(answer - real) <= _NEARLY_EXACT * real)


def _named(answer: str, real: str) -> float:
    return float(len(fold(answer)) > 2 and f" {fold(answer)} " in f" {fold(real)} ")


class _Text(Form):
    answer: Annotated[str, asked_for(maxLength=400)]


class _Number(Form):
    answer: Annotated[WholeNumber, asked_for(minimum=0, maximum=10**9)]


@dataclass(frozen=True)
class _Probe:
    name: str
    question: str
    shown: tuple[str, ...]
    hidden: str
    form: type[Form]
    match: Callable[[Any, Any], float]


_VOTES = _Probe(N_("Votes"), "Give the exact number of votes that it got.", ("title", "text"), "votes", _Number, _exact)
_PROBES = [
    _Probe(
        N_("Description, from the title"), "Give its description, word for word.", ("title",), "rest", _Text, _recited
    ),
    _Probe(
        N_("Description, from its first lines"),
        "Continue it, word for word.",
        ("title", "opening"),
        "rest",
        _Text,
        _recited,
    ),
    _Probe(N_("Cost"), "Give its exact cost.", ("title", "text"), "cost", _Number, _exact),
    _Probe(N_("District"), "Name its district.", ("title", "text"), "district", _Text, _named),
    _VOTES,
]


def requests(campaign: Campaign, probes: Sequence[_Probe] = _PROBES) -> list[Request]:
    return [request for probe, rows in _samples(campaign, probes) for request in _asked(campaign, probe, rows)]


def check(campaign: Campaign, llm: Llm, progress: Progress, probes: Sequence[_Probe] = _PROBES) -> pd.DataFrame:
    """A row for each probe: answers, failures, the score, the score by chance, and the p-value of the gap."""
    answers = iter(llm.ask(requests(campaign, probes), progress))
    table = []
    for probe, rows in _samples(campaign, probes):
        pairs = [(next(answers), real) for real in rows[probe.hidden]]
        given = [(answer.value.answer, real) for answer, real in pairs if not answer.error]
        matches = np.array([[probe.match(value, real) for _own, real in given] for value, _real in given])
        counts = {"probe": _(probe.name), "answered": len(given), "failed": len(pairs) - len(given)}
        table.append(counts | _against_chance(matches))
    return pd.DataFrame(table, columns=["probe", "answered", "failed", "score", "chance", "p"])


def vote_requests(campaign: Campaign) -> list[Request]:
    return requests(campaign, [_VOTES])


def recalls_votes(campaign: Campaign, llm: Llm, progress: Progress) -> bool | None:
    """Whether the LLM knows this campaign's vote counts by heart. None where too few calls succeeded to tell."""
    table = check(campaign, llm, progress, [_VOTES])
    return _shows_memory(table) if table["answered"].sum() >= _FEWEST_ANSWERS else None


def verdict(table: pd.DataFrame) -> str:
    # Costs and districts can be reasoned out from the text. Wording and vote counts can only be remembered.
    memory = table[~table["probe"].isin([_("Cost"), _("District")])]
    if not (memory["answered"] >= _FEWEST_ANSWERS).any():
        return _("Too few calls succeeded to tell.")
    if _shows_memory(memory):
        return _("The model recalls this campaign's texts or votes better than chance. Distrust its backtest here.")
    return _("No sign that the model memorised this campaign. Costs and districts can be reasoned out from the text.")


def _shows_memory(table: pd.DataFrame) -> bool:
    return bool(((table["p"] < 0.01) & (table["score"] - table["chance"] > 0.15)).any())


def _against_chance(matches: np.ndarray) -> dict[str, float]:
    if len(matches) < 2:
        return {"score": np.nan, "chance": np.nan, "p": np.nan}
    own = np.arange(len(matches))
    shuffled = matches[own, np.random.default_rng(0).permuted(np.tile(own, (_PERMUTATIONS, 1)), axis=1)].mean(axis=1)
    score = matches[own, own].mean()
    chance = matches[own[:, None] != own].mean()
    return {"score": score, "chance": chance, "p": ((shuffled >= score - 1e-12).sum() + 1) / (_PERMUTATIONS + 1)}


def _samples(campaign: Campaign, probes: Sequence[_Probe]) -> list[tuple[_Probe, pd.DataFrame]]:
    rows = campaign.shuffled().projects
    texts = [text.split() for text in own_words(rows["description"].tolist())]
    rows = rows.assign(
        text=[" ".join(text[:150]) for text in texts],
        opening=[" ".join(text[:_OPENING_WORDS]) for text in texts],
        rest=[" ".join(text[_OPENING_WORDS:]) if len(text) > 2 * _OPENING_WORDS else "" for text in texts],
    ).sample(frac=1, random_state=0)
    samples = [(probe, rows[rows[probe.hidden].notna() & (rows[probe.hidden] != "")].head(SAMPLE)) for probe in probes]
    return [(probe, sample) for probe, sample in samples if len(sample) > 1]


def _asked(campaign: Campaign, probe: _Probe, rows: pd.DataFrame) -> list[Request]:
    task = _TASK.format(city=as_json(campaign.city), cycle=campaign.cycle)
    return [
        Request(task, f"{as_json(shown)}\n{probe.question} Answer in JSON with `answer`.", probe.form, max_tokens=300)
        for shown in rows[list(probe.shown)].to_dict("records")
    ]
