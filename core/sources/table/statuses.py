"""What a status says of a project: that it left the list, won or lost. One that is not known is a question."""

import math
import re
from collections.abc import Sequence

import pandas as pd

from ...i18n import _
from ...text.personal import scrub
from ...text.words import fold, words
from ..reading import Choices, Question, Reading
from .sheets import Cell, as_text

# Each kind of status, the kind that its negation is, and its words. "Chosen" may mean admitted, or funded.
_KINDS = {
    "withdrawn": (
        "keep",
        r"withdrawn|cancell?ed|duplicated?|deleted|retiree?|annulee?|abandonnee?|doublon|wycofan\w*|anulowan\w*|duplikat"
        r"|(?:retir|cancel|anul|duplic)ad[oa]|zuruckgezogen|storniert|(?:ritir|annull|duplic)at[oa]",
    ),
    "rejected": (
        "keep",
        r"rejected|declined|disqualified|rejetee?|refusee?|odrzucon\w*|negatywn\w*|(?:rechaz|rejeit|descart)ad[oa]"
        r"|abgelehnt|respint[oa]|rifiutat[oa]",
    ),
    "lost": ("keep", r"lost|loser|losing|perdante?|perdu|przegran\w*|perdedora?|verloren|perdente"),
    "won": (
        "lost",
        r"won|winner|winning|funded|successful|elected|completed|implemented|laureate?|gagnante?|financee?|realisee?"
        r"|elue?|zwyciesk\w+|wygran\w+|zrealizowan\w+|ganadora?|financiad[oa]|gewonnen|gewinner|umgesetzt|vincitore"
        r"|finanziat[oa]|vencedora?",
    ),
    "chosen": (
        "unchosen",
        r"selected|retenue?|selectionnee?|wybran\w+|selecc?ionad[oa]|ausgewahlt|selezionat[oa]",
    ),
    "admitted": (
        "rejected",
        r"accepted|approved|eligible|feasible|valid|admitted|admissible|acceptee?|validee?|recevable|realisable|faisable"
        r"|(?:zaakceptowan|dopuszczon|zakwalifikowan|przyjet|wykonaln|pozytywn)\w+|(?:acept|aprob|aprov)ad[oa]|viable"
        r"|admitid[oa]|factible|angenommen|zugelassen|machbar|durchfuhrbar|(?:accett|approv)at[oa]|ammess[oa]"
        r"|fattibile|realizzabile|viavel|aceite",
    ),
    "keep": (
        "keep",
        r"proposed|submitted|published|open|active|new|pending|evaluating|evaluation|review|consideration|viewed"
        r"|answered|decided|progress|ballot|vote|voting|proposee?|deposee?|soumise?|cours|etude|zgloszon\w+|ocenie"
        r"|glosowani\w|decidir|evaluacion|votacion|eingereicht|prufung|offen|valutazione|avaliacao",
    ),
}
_NOT = "not|non|no|nie|nicht|nao|pas|sin"
_PATTERNS = {
    kind: re.compile(rf"\b((?:{_NOT}) |nie|un|in|ir)?(?:{names})\b") for kind, (_negated, names) in _KINDS.items()
}
_FILLING = frozenset(words("in on to for the under en au a l d w do project projet projekt proyecto progetto"))
_ANSWERS = {"withdrawn": "out", "rejected": "out", "unchosen": "out", "admitted": "keep", "chosen": "keep"}
_YES = frozenset(words("1 x y yes true oui vrai tak prawda si verdadero ja wahr vero sim verdadeiro"))
_NO = frozenset(words("0 n no false non faux nie falsz falso nein falsch nao"))


def meaning(status: str) -> str:
    """One of the kinds above, or "" for a status that is not known."""
    text = fold(status[:200].partition("(")[0])
    for kind, pattern in _PATTERNS.items():
        if found := pattern.search(text):
            rest = set(pattern.sub("", text).split()) - _FILLING
            if kind in ("withdrawn", "rejected") and rest.isdisjoint(_NOT.split("|")):
                rest = set()  # A reason may follow.
            if all(word.isdigit() for word in rest):
                return _KINDS[kind][0] if found[1] else kind
    return ""


def flags(cells: Sequence[Cell]) -> list[float]:
    """1 for yes or a date, 0 for no, and NaN for the rest. Beside a yes, a blank means no."""

    def flag(cell: Cell) -> float:
        text = fold(as_text(cell).removesuffix(".0"))
        if text in _NO or meaning(text) in ("lost", "unchosen"):
            return 0.0
        return 1.0 if text in _YES or re.search(r"\d{4}", text) or meaning(text) in ("won", "chosen") else math.nan

    values = {cell: flag(cell) for cell in set(cells)}
    values[""] = 0.0 if 1.0 in values.values() else math.nan
    return [values[cell] for cell in cells]


def with_statuses(
    rows: pd.DataFrame, column: pd.Series, choices: Choices, reading: Reading, finished: bool | None
) -> pd.DataFrame:
    """Without the rows that their status rules out. Where a cycle has no votes, the status says who won."""
    # CONSUL writes the cost beside the status.
    column = column[rows.index].str.replace(r"\s*\([^)]*\d[^)]*\)$", "", regex=True).str.strip()
    column = column.map({text: scrub(text[:200])[:60] for text in column.unique()})
    voted = rows["cycle"].isin(rows.loc[rows["votes"] > 0, "cycle"].unique())
    kinds = {text: meaning(text) for text in column.unique() if text}
    if finished is not False and not voted.all():
        kinds = _as_results(kinds, finished)
    options = {"keep": _("Keep them"), "out": _("Leave them out"), "won": _("They won"), "lost": _("They lost")}
    counts = column.value_counts()
    for text, kind in kinds.items():
        message = _("{file}: what does the status “{status}” in the column “{header}” mean for its projects?")
        asked = message.format(file=reading.file, status=text, header=column.name)
        usual = _ANSWERS.get(kind, kind) or ("keep" if counts[text] == len(rows) else "")
        answer = choices.ask(Question(asked, f"status {text}", options), usual)
        if answer != usual:
            kinds[text] = answer
    said = column.map(kinds)
    rejected = said.isin(["rejected", "unchosen"])
    if (rows["votes"][rejected] > 0).any():
        # In a table of results, "rejected" is what lost the vote.
        rejected &= rows["votes"].isna()
    results = said.map({"won": 1.0, "lost": 0.0}).astype(float).where(~voted)
    rows = rows.assign(selected=rows["selected"].fillna(results))
    for out, reason in ((said == "withdrawn", _("withdrawn")), (rejected, _("rejected")), (said == "out", _("status"))):
        rows = reading.without(rows, out[rows.index], reason)
    kept = column[rows.index].value_counts()
    for label, found in ((_("Statuses kept"), kept), (_("Statuses left out"), counts.sub(kept, fill_value=0))):
        reading.tell(label, [f"{text} ({count:.0f})" for text, count in found.items() if text and count])
    return rows


def _as_results(kinds: dict[str, str], finished: bool | None) -> dict[str, str]:
    """Without counts, and with nothing else to name the winners or the losers, some words change their sense."""
    found = set(kinds.values())
    changes = {}
    if "won" not in found and "chosen" in found and found & {"unchosen", "lost", "rejected"}:
        changes["chosen"] = "won" if finished else ""
    if "lost" not in found and found & {"won", "chosen"}:
        changes |= (
            {"unchosen": "lost" if finished or "won" in found else ""} if "unchosen" in found else {"rejected": ""}
        )
    return {text: changes.get(kind, kind) for text, kind in kinds.items()}
