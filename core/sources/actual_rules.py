"""How the public cities really picked their winners, where a file's `rule` does not say it all. See docs/rules.md."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ..campaign import Campaign, Contest

# The rule and each district's envelope. They give the 83 and 114 winners that Mediacités and Le Journal Toulousain
# report; the lists of winners were not at hand.
_TOULOUSE = {2022: ("greedy-no-skip", 300_000), 2024: ("greedy", 400_000)}
# What the comments of these cities' files describe under `greedy-custom`.
_CUSTOM_RULES = {"Poznań": "greedy-top-up", "Łódź": "greedy-threshold"}
_AMOUNT = re.compile(r"\s*[0-9]{1,15}(\.[0-9]+)?\s*")


def with_actual_rules(campaign: Campaign, metas: Mapping[str, Mapping[str, str]] | None = None) -> Campaign:
    """The campaign with its contests' real rules. `metas` holds each contest's META section, by its id."""
    metas = metas or {}
    return campaign.with_contests(
        _actual(campaign, contest, metas.get(key, {})) for key, contest in campaign.contests.items()
    )


def _actual(campaign: Campaign, contest: Contest, meta: Mapping[str, str]) -> Contest:
    if contest.rule == "greedy-custom" and campaign.city in _CUSTOM_RULES:
        return replace(contest, rule=_CUSTOM_RULES[campaign.city])
    if campaign.city == "Toulouse" and campaign.cycle in _TOULOUSE and not contest.name and contest.rule == "greedy":
        rule, envelope = _TOULOUSE[campaign.cycle]
        rows = campaign.projects
        districts = set(rows.loc[rows["contest"] == contest.id, "district"]) - {""}
        return replace(contest, rule=rule).with_district_budgets(dict.fromkeys(districts, envelope))
    districts_stated = _envelopes(meta, "neighborhoods", "budget_per_neighborhood")
    categories_stated = _envelopes(meta, "categories", "budget_per_category")
    if districts_stated or categories_stated:
        pot = meta.get("leftover_budget", "").startswith("Fund additional projects")
        return replace(contest, district_budgets=districts_stated, category_budgets=categories_stated, common_pot=pot)
    return contest


def _envelopes(meta: Mapping[str, str], names_key: str, amounts_key: str) -> tuple[tuple[str, float], ...]:
    """Amsterdam's files list the names under one key and their budgets under another."""
    names, amounts = meta.get(names_key, "").split(","), meta.get(amounts_key, "").split(",")
    if len(names) != len(amounts) or not all(map(_AMOUNT.fullmatch, amounts)):
        return ()
    return tuple((name.strip(), float(amount)) for name, amount in zip(names, amounts, strict=True))
