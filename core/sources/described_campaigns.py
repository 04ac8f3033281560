"""The four campaigns of Zambrano et al. (2025), which add descriptions and English translations."""

import io
from dataclasses import dataclass, replace
from typing import IO

import pandas as pd

from ..campaign import Campaign, Contest
from ..text.personal import scrub
from .actual_rules import with_actual_rules
from .downloads import FORECASTING_PAPER


@dataclass(frozen=True)
class DescribedCampaign:
    file: str
    translations: str
    currency: str
    language: str
    contest: Contest  # From the paper's Table 1, for when Pabulib's file cannot be had.


_TOULOUSE = "tls_projects_translated_to_eng", "EUR", "fr"
_WROCLAW = "wrc_projects_eng", "PLN", "pl"
CAMPAIGNS = {
    ("Toulouse", 2022): DescribedCampaign(
        "tls22_projects", *_TOULOUSE, Contest("France_Toulouse_2022", "", 8e6, "greedy", max_choices=3, voters=4532)
    ),
    ("Toulouse", 2024): DescribedCampaign(
        "tls24_projects", *_TOULOUSE, Contest("France_Toulouse_2024", "", 8e6, "greedy", max_choices=3, voters=7260)
    ),
    ("Wrocław", 2016): DescribedCampaign(
        "wrc16_projects", *_WROCLAW, Contest("Poland_Wroclaw_2016", "", 4.5e6, "greedy-no-skip", voters=67103)
    ),
    ("Wrocław", 2017): DescribedCampaign(
        "wrc17_projects", *_WROCLAW, Contest("Poland_Wroclaw_2017", "", 4e6, "greedy-no-skip", voters=62529)
    ),
}


def paths(city: str, cycle: int) -> list[str]:
    """The paper's files for this campaign, if it has any: the projects, then their translations."""
    source = CAMPAIGNS.get((city, cycle))
    return [f"data/{name}.csv" for name in (source.file, source.translations)] if source else []


def is_downloaded(city: str, cycle: int) -> bool:
    return all(map(FORECASTING_PAPER.has, paths(city, cycle)))


def described_campaign(city: str, cycle: int) -> Campaign:
    """A campaign exactly as the paper has it: the city-wide contest alone."""
    source = CAMPAIGNS[city, cycle]
    rows, english = map(table, paths(city, cycle))
    english = english.rename(columns=lambda name: name.removesuffix("_eng"))
    english = english[english["year"] == cycle].set_index("project_id")
    rows = rows.rename(columns={"project_name": "title"})
    rows = rows.assign(
        contest=source.contest.id,
        title=rows["title"].str.strip(),
        category=rows["category"].str.strip(),
        title_en=rows["project_id"].map(english["project_name"]),
        description_en=rows["project_id"].map(english["description"]),
    )
    contests = {source.contest.id: source.contest}
    return with_actual_rules(Campaign(city, cycle, rows, contests, source.currency, source.language))


def merged_into(campaign: Campaign | None, city: str, cycle: int) -> Campaign | None:
    """Pabulib's campaign, with the paper's rows in place of its own for the contest that both have."""
    if (city, cycle) not in CAMPAIGNS or not is_downloaded(city, cycle):
        return campaign
    fuller = described_campaign(city, cycle)
    if campaign is None:
        return fuller
    shared = campaign.projects["contest"].isin(fuller.contests)
    winners = campaign.projects[shared].set_index("project_id")["selected"]
    rows = fuller.projects.assign(selected=fuller.projects["project_id"].map(winners))
    projects = pd.concat([rows, campaign.projects[~shared]])
    # Pabulib does not state the language of Toulouse 2024.
    return replace(fuller, projects=projects, contests={**fuller.contests, **campaign.contests})


def table(path: str) -> pd.DataFrame:
    """One of the paper's CSV files, stored without proposers' handles or the authors' prompts."""
    return _read(FORECASTING_PAPER.fetch(path, _without_personal_details).read_bytes())


def _read(content: bytes) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(content), sep=";", dtype={"project_id": str})


def _without_personal_details(stream: IO[bytes]) -> bytes:
    rows = _read(stream.read()).drop(columns="prompt", errors="ignore")
    text = {
        name: rows[name].map(scrub, na_action="ignore") for name in rows.select_dtypes("str") if name != "project_id"
    }
    return str(rows.assign(**text).to_csv(sep=";", index=False)).encode()
