"""The tables behind the paper's figures. Each is plain data, for a chart or a file."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from ..i18n import _, money
from ..text.names import each_name
from .ballot_forms import layout
from .ballot_paper import DRAFT_ID, PRINTED, categories_by_project, ids_of
from .measures import agreement, human_totals, marks
from .run import Run, Vote


def ranks(totals: np.ndarray) -> np.ndarray:
    """1 for the most votes. Tied projects share the best of their places."""
    return pd.Series(totals).rank(ascending=False, method="min").to_numpy()


def results(run: Run) -> pd.DataFrame:
    """A row for each project, in the ballot paper's order."""
    real = human_totals(run)
    return run.paper.projects[PRINTED].assign(
        votes=run.totals,
        share=run.totals / max(run.totals.sum(), 1),
        rank=ranks(run.totals),
        human_votes=real,
        human_share=real / max(np.nansum(real), 1),
        human_rank=ranks(real),
    )


def charted(table: pd.DataFrame, most: int) -> pd.Series:
    """Which rows of `results` a chart of `most` shows: the draft, and the simulated and real leaders."""
    best = table[["rank", "human_rank"]].min(axis=1).mask(table["project_id"] == DRAFT_ID, 0)
    return best.rank(method="first") <= most


def shown_ids(run: Run, vote: Vote) -> list[int]:
    """The number under which this voter's list showed each of their choices."""
    standing, ids = layout(run.setup, len(run.paper.projects))
    voter = vote.voter % len(standing)
    shown = dict(zip(standing[voter].tolist(), ids[voter].tolist(), strict=True))
    return [shown[at] for at in vote.choices]


def titles(run: Run) -> list[str]:
    """With its id where a title repeats, or where the ids are the numbers that the voters' answers name."""
    ids, names = ids_of(run.paper), run.paper.projects["title"]
    numbered = ids == [str(line + 1) for line in range(len(ids))]
    needs_id = numbered | names.duplicated(keep=False) | (names == "")
    return list(names.mask(needs_id, run.paper.projects["project_id"] + ". " + names).tolist())


def shares_by(run: Run, trait: str) -> pd.DataFrame:
    """The simulated and the real share of the votes, by "category", "district" or "cost"."""
    table = results(run)
    if trait == "cost":
        bands = _cost_bands(table["cost"], run.paper.currency)
        return table.groupby(bands, observed=True)[["share", "human_share"]].sum(min_count=1)
    # A project that lists several names is shared evenly among them.
    names = each_name(table[trait])
    listed = table[["share", "human_share"]].join(names.rename("name")).fillna({"name": _("Not given")})
    parts = listed.groupby(level=0)["name"].transform("size")
    return listed.set_index("name").div(parts.to_numpy(), axis=0).groupby("name").sum(min_count=1)


def side_by_side(runs: Mapping[str, Run], table_of: Callable[[Run], pd.DataFrame]) -> pd.DataFrame:
    """Each run's shares from `results` or `shares_by`, and last the real ones where they are known."""
    first = next(iter(runs.values()))
    columns = {name: table_of(run)["share"] for name, run in runs.items()}
    return pd.DataFrame(columns | {first.humans_label: table_of(first)["human_share"]}).dropna(axis=1, how="all")


def tau_matrix(totals: Mapping[str, np.ndarray]) -> pd.DataFrame:
    rows = {name: {other: agreement(ours, theirs) for other, theirs in totals.items()} for name, ours in totals.items()}
    return pd.DataFrame(rows, dtype=float)


def position_shares(run: Run) -> np.ndarray:
    """The share of the votes that went to each line of the list, whichever project stood there."""
    standing = layout(run.setup, len(run.paper.projects))[0]
    lists = standing[[vote.voter % len(standing) for vote in run.counted]]
    by_line = np.take_along_axis(run.scores, lists, axis=1).sum(axis=0)
    return by_line / max(by_line.sum(), 1)


def position_correlation(run: Run) -> tuple[float, float] | None:
    """Pearson's r between a line's place in the list and its rank, with its p-value. Above 0, the top gains."""
    from scipy.special import betainc

    places = pd.Series(position_shares(run)).rank(ascending=False).to_numpy()
    if len(places) < 3 or not places.std():
        return None
    r = float(np.corrcoef(np.arange(len(places)), places)[0, 1])
    return r, float(betainc(len(places) / 2 - 1, 0.5, max(1 - r * r, 0)))


def self_interest(run: Run) -> pd.DataFrame:
    """For each voter, the share of their vote that went to their own `district` and to their main `interest`."""
    if not run.personas or not run.counted:
        return pd.DataFrame(columns=["district", "interest"], dtype=float)
    districts, categories = run.paper.projects["district"].tolist(), categories_by_project(run.paper)
    personas = [run.personas[vote.voter] for vote in run.counted]
    shares = run.scores / run.scores.sum(axis=1, keepdims=True)

    def given_to(own: list[str], matches: Mapping[str, list[bool]]) -> np.ndarray:
        return (shares * np.array([matches[name] if name else [np.nan] * len(districts) for name in own])).sum(axis=1)

    homes, interests = [one.district for one in personas], [one.main_interest for one in personas]
    return pd.DataFrame(
        {
            "district": given_to(homes, {name: [name == own for own in districts] for name in set(homes)}),
            "interest": given_to(interests, {n: [n in own for own in categories] for n in set(interests)}),
        }
    )


def ballot_lengths(run: Run) -> pd.Series:
    return pd.Series([len(vote.choices) for vote in run.votes if not vote.error]).value_counts().sort_index()


def point_sums(run: Run) -> pd.Series:
    """As cast, before they are rescaled to ten."""
    return pd.Series([sum(vote.points) for vote in run.votes if not vote.error]).value_counts().sort_index()


def draft_backers(run: Run, trait: str) -> pd.DataFrame:
    """By the personas' "district" or "main_interest": the number of `voters`, and the `share` who back the draft."""
    backs = marks(run.counted, len(run.paper.projects))[:, ids_of(run.paper).index(DRAFT_ID)]
    groups = [getattr(run.personas[vote.voter], trait) or _("Not given") for vote in run.counted]
    table = pd.Series(backs, dtype=float).groupby(groups).agg(voters="size", share="mean")
    return table.sort_values("share", ascending=False)


def _cost_bands(costs: pd.Series, currency: str) -> pd.Series:
    """Each cost where there are few, and otherwise quarters of the projects."""
    bands = costs if costs.nunique() <= 4 else pd.qcut(costs, 4, labels=False, duplicates="drop")
    names = {
        band: " – ".join(dict.fromkeys(money(end, currency) for end in (part.min(), part.max())))
        for band, part in costs.groupby(bands)
    }
    order = list(dict.fromkeys([*names.values(), _("Not given")]))
    return pd.Series(pd.Categorical(bands.map(names).astype(object).fillna(_("Not given")), order))
