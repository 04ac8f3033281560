"""Forecast chances against what Equal Shares funds from the real ballots: `python -m benchmarks.equal_shares_chances`.

Needs BALLOTCAST_MIRROR to be a folder.
"""

from dataclasses import replace

import pandas as pd

from core.campaign import Campaign
from core.forecast.learned.model import Learned
from core.forecast.run import forecast
from core.rules import funded, outcome
from core.rules.greedy_rules import EQUAL_SHARES
from core.sources.pb import campaign_from_pb

from .rules import EQUAL_SHARES_CITIES, read
from .shared import show

ADD1 = "equalshares/add1"
# Each contest that has ballots, and its last cycle.
CONTESTS: dict[str, list[str]] = {
    "France_Toulouse_2022": ["France_Toulouse_2019"],
    "France_Toulouse_2024": ["France_Toulouse_2022"],
    "Poland_Katowice_2024_Koszutka": ["Poland_Katowice_2023_Koszutka"],
    "Poland_Krakow_2024_Bronowice": ["Poland_Krakow_2023_Bronowice"],
    "Poland_Warszawa_2025_Wola": ["Poland_Warszawa_2024_Wola"],
    "Poland_Wroclaw_2018": ["Poland_Wroclaw_2017"],
} | {stem: [] for stem in EQUAL_SHARES_CITIES}


def under(campaign: Campaign, rule: str) -> Campaign:
    return campaign.with_contests([replace(campaign.contest.with_district_budgets({}), rule=rule)])


def errors(stem: str, earlier: list[str]) -> pd.DataFrame:
    """For each rule and project, the squared errors of the chances, and the wrong verdicts at the real votes."""
    file = read(stem, ballots=True)
    result = campaign_from_pb([file]).shuffled()
    made = forecast(Learned(), [campaign_from_pb([read(past)]) for past in earlier], result)
    votes, parts = result.projects["votes"].to_numpy(), []
    for rule in EQUAL_SHARES:
        won = result.projects["project_id"].isin(outcome(result, stem, rule, file.ballots)).astype(float)
        columns = {"Brier, the same chance for all": (won.mean() - won) ** 2}
        for name, assumed in (("most votes first", "greedy"), ("votes for the cost", ADD1)):
            chances = funded(under(result, assumed), made.votes, made.deviations.draws)
            columns[f"Brier, {name}"] = (chances - won) ** 2
            columns[f"wrong at the real votes, {name}"] = (funded(under(result, assumed), votes) - won).abs()
        parts.append(pd.DataFrame(columns).assign(rule=rule, contest=stem))
    return pd.concat(parts).dropna()


def main() -> None:
    rows = pd.concat(errors(stem, earlier) for stem, earlier in CONTESTS.items())
    by_rule = rows.drop(columns="contest").groupby("rule").mean()
    show(f"{len(rows) // len(EQUAL_SHARES)} projects in {len(CONTESTS)} contests", by_rule.sort_index(axis=1))
    estimated = rows[rows["rule"] == ADD1].drop(columns="rule")
    show(ADD1, estimated.groupby("contest").mean().sort_index(axis=1))


if __name__ == "__main__":
    main()
