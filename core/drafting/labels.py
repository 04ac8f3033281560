"""Districts, categories, contests and projects under the names that a resident knows."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

import pandas as pd

from ..campaign import Campaign
from ..i18n import N_, _, language, money
from ..text.words import fold

_DISTRICT_NUMBER = re.compile(r"^\d+ ?[-–] +(?=[^\W\d])")
_CONTEST_KINDS = {"large": N_("large projects"), "small": N_("small projects"), "local": N_("Neighbourhood projects")}
# Pabulib names categories in English, whatever the city.
_CATEGORIES = {
    "bicycle infrastructure": N_("Cycling"),
    "culture": N_("Culture"),
    "education": N_("Education"),
    "education, children and youth": N_("Education, children and youth"),
    "environmental protection": N_("Environment"),
    "garden squares": N_("Garden squares"),
    "greenery/recreation": N_("Greenery and recreation"),
    "health": N_("Health"),
    "health and welfare": N_("Health and welfare"),
    "infrastructure": N_("Infrastructure"),
    "investment": N_("Building works"),
    "municipal infrastructure and security": N_("Infrastructure and safety"),
    "non-investment": N_("Activities and events"),
    "other": N_("Other subjects"),
    "playgrounds": N_("Playgrounds"),
    "public space": N_("Public space"),
    "public transit": N_("Public transport"),
    "public transit and roads": N_("Public transport and roads"),
    "redevelopment": N_("Redevelopment"),
    "roads": N_("Roads"),
    "security": N_("Safety"),
    "society": N_("Community life"),
    "sport": N_("Sport"),
    "sport and recreation": N_("Sport and recreation"),
    "urban greenery": N_("Urban greenery"),
    "walking/cycling infrastructure": N_("Walking and cycling"),
    "welfare": N_("Welfare"),
}


def place_name(district: str) -> str:
    """A district without the city's number for it."""
    return _DISTRICT_NUMBER.sub("", district)


def category_name(category: str) -> str:
    return _(_CATEGORIES[category]) if category in _CATEGORIES else category


def contest_name(name: str) -> str:
    """Pabulib writes a district's two contests as "Wola | large" and "Wola | small"."""
    parts = [_(_CONTEST_KINDS[part]) if part in _CONTEST_KINDS else place_name(part) for part in name.split(" | ")]
    return ", ".join(parts) or _("Whole city")


_NAMERS: dict[str, Callable[[str], str]] = {"district": place_name, "category": category_name, "contest": contest_name}


def named(column: str, values: Iterable[str]) -> dict[str, str]:
    """Each district, category or contest with its name, in alphabetical order. Two never share a name."""
    names = {value: _NAMERS[column](value) for value in set(values)}
    uses = Counter(names.values())
    names = {value: name if uses[name] == 1 else value for value, name in names.items()}
    return dict(sorted(names.items(), key=lambda pair: (pair[0] != "", fold(pair[1]), pair[0])))


def contest_names(campaign: Campaign) -> dict[str, str]:
    """By id, with the city-wide contest first. Namesakes are told apart by a number and their budgets."""
    by_name = named("contest", (contest.name for contest in campaign.contests.values()))
    names = {}
    for name, label in by_name.items():
        namesakes = [contest for contest in campaign.contests.values() if contest.name == name]
        for count, contest in enumerate(namesakes, 1):
            budget = f" ({money(contest.budget, campaign.currency)})" if contest.budget else ""
            names[contest.id] = f"{label} {count}{budget}" if len(namesakes) > 1 else label
    return names


def funded_label(funded: bool, official: bool) -> str:
    if official:
        return _("Funded") if funded else _("Not funded")
    return _("Funded (worked out)") if funded else _("Not funded (worked out)")


def for_reader(projects: pd.DataFrame) -> pd.DataFrame:
    """For an English reader, the source's translations. `original` has each title that was replaced."""
    if language.get() != "en":
        return projects.assign(original="")
    translated = projects["title_en"] != ""
    return projects.assign(
        original=projects["title"].where(translated, ""),
        title=projects["title_en"].where(translated, projects["title"]),
        description=projects["description_en"].where(projects["description_en"] != "", projects["description"]),
    )
