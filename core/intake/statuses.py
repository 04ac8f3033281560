"""What a platform's word for an idea's status means."""

import re
from functools import lru_cache

from ..text.words import fold

# A status, a result and their words without accents. The first match holds, so "not feasible" precedes "feasible".
_MEANINGS = [
    ("withdrawn", "", r"withdrawn|retiree?s?|wycofan\w*|retirad[oa]|zuruckgezogen|ritirat[oa]|stazen\w*"),
    (
        "rejected",
        "unsupported",
        r"unsupported|expired|threshold not reached|(?:too few|not enough|insufficient|lacked) supports?"
        r"|soutiens insuffisants|brak poparcia|nezisk\w+ podporu",
    ),
    (
        "admitted",
        "",
        r"not funded|unfunded|lost|non laureate?|non financee?|niewybran\w*|nie wybran\w*|no ganador\w*|nevitez\w*",
    ),
    (
        "new",
        "",
        r"not (?:yet )?(?:answered|evaluated|assessed|reviewed|decided)|(?:to be|being) \w+|a decider|do decyzji",
    ),
    (
        "rejected",
        "",
        r"rejected|declined|refused|ineligible|inadmissible|[ui]nfeasible|impossible"
        r"|not (?:feasible|accepted|admitted|approved|eligible|possible|selected)"
        r"|rejetee?s?|refusee?s?|irrecevable|irrealisable|infaisable"
        r"|non (?:recevable|faisable|realisable|retenue?|admise?|acceptee?|eligible|fattibile|ammess[oa])"
        r"|odrzucon\w*|niewykonaln\w*|negatywn\w*|nie ?(?:dopuszczon|zakwalifikowan|przyjet)\w*"
        r"|rechazad[oa]|inviable|no (?:viable|aceptad[oa]|admitid[oa])"
        r"|abgelehnt|undurchfuhrbar|nicht (?:machbar|durchfuhrbar|zugelassen|angenommen)"
        r"|respint[oa]|rifiutat[oa]|irrealizzabile|rejeitad[oa]|inviavel|nao (?:viavel|aprovad[oa])"
        r"|neproveditel\w*|zamitnut\w*",
    ),
    ("merged", "", r"merged|duplicate|fusionnee?s?|doublon|polaczon\w*|scalon\w*|fusionad[oa]|zusammengefuhrt"),
    (
        "admitted",
        "funded",
        r"funded|winner|implemented|laureate?|financee?|realisee?|zwyciesk\w*|zrealizowan\w*|w realizacji"
        r"|ganador\w*|umgesetzt|finanziat[oa]|realizovan\w*|v realizaci|nerealizovatel\w*",
    ),
    (
        "admitted",
        "",
        r"admitted|accepted|approved|feasible|eligible|selected|admise?s?|acceptee?s?|retenue?|recevable|faisable"
        r"|realisable|dopuszczon\w*|zakwalifikowan\w*|zaakceptowan\w*|przyjet\w*|pozytywn\w*|wykonaln\w*"
        r"|aceptad[oa]|admitid[oa]|viable|angenommen|zugelassen|machbar|durchfuhrbar|accettat[oa]|ammess[oa]"
        r"|fattibile|aprovad[oa]|viavel|proveditel\w*",
    ),
    (
        "new",
        "",
        r"new|open|submitted|proposed|published|pending|evaluating|undecided|to decide|under \w+|in review"
        r"|nouvelle|nouveau|deposee?|en (?:cours|attente|evaluation)|now[ya]|zgloszon\w*|zlozon\w*|w trakcie"
        r"|nuev[oa]|sin decidir|neu|eingereicht|nuov[oa]|nov[oay]",
    ),
]
_PATTERNS = [(status, result, re.compile(rf"\b(?:{words})\b")) for status, result, words in _MEANINGS]


@lru_cache(maxsize=1024)
def meaning(text: str) -> tuple[str, str] | None:
    """The status and the result that a cell states, or None for words that are not known."""
    folded = fold(text[:200])
    if not folded:
        return "new", ""
    return next(((status, result) for status, result, pattern in _PATTERNS if pattern.search(folded)), None)
