"""Recorded forecasts, for comparing without a key: those of Zambrano et al. (2025), and a frontier LLM's."""

import pandas as pd

from ..campaign import KEY, Campaign
from ..forecast.base import predictions
from ..forecast.run import Forecast
from ..forecast.uncertainty import Deviations
from ..i18n import N_, _
from ..settings import DATA
from ..sources import described_campaigns
from ..sources.downloads import Missing
from ..workspace.identity import campaign_id, is_public

STRONG_FILE = DATA / "recordings.csv"  # Model-labelled. benchmarks/strong_model.py writes it.
STRONG_SOURCE = N_("frontier LLM, recording")
_PROMPTS = {"nc": "simple_prompt", "rag": "rag_cot", "rag-sb": "rag_sb", "ic": "in_context"}
_CAMPAIGNS = {
    ("Toulouse", 2024): ("tls", {"pvm": "pva_pca10", "knn": "knn_pca2"}),
    ("Wrocław", 2017): ("wrc", {"pvm": "pva_pca20", "knn": "knn_pca15"}),
}


def recorded_contests(campaign: Campaign) -> list[str]:
    """The one contest of this campaign that the paper forecast, if any."""
    key = campaign.city, campaign.cycle
    return [
        contest
        for contest in campaign.contests
        if key in _CAMPAIGNS
        and is_public(campaign_id(campaign))
        and contest == described_campaigns.CAMPAIGNS[key].contest.id
    ]


def recordings(campaign: Campaign, *, english: bool = False) -> list[Forecast]:
    """The paper's, as far as their source has them. With `english`, the runs on translated texts and prompts.

    Raises:
        Unreachable: They could not be downloaded.
    """
    if not (contests := recorded_contests(campaign)):
        return []
    prefix, baselines = _CAMPAIGNS[campaign.city, campaign.cycle]
    blind = campaign.only(*contests).blind()
    found = []
    for model, stem in (_PROMPTS if english else baselines | _PROMPTS).items():
        try:
            rows = described_campaigns.table(
                f"output/predictions/{prefix}_{stem}_full{'_eng' if english else ''}_1.csv"
            )
        except Missing:
            continue
        rows = rows.set_index("project_id").reindex(blind.projects["project_id"])
        reasoning = rows["out"].fillna("").to_numpy() if "out" in rows else ""
        source = _("recording") if model in baselines else _("GPT-4 Turbo, recording")
        found.append(Forecast(model, blind, predictions(rows["predicted_votes"], reasoning), Deviations.none(), source))
    return found


def strong_recordings(campaign: Campaign) -> list[Forecast]:
    """A frontier LLM's answers to this product's prompts, where it was asked about this public campaign."""
    answers = pd.read_csv(STRONG_FILE, dtype={"project_id": str})
    answers = answers[(answers["campaign"] == campaign_id(campaign)) & answers["contest"].isin(campaign.contests)]
    found = []
    for model, rows in answers.groupby("model"):
        blind = campaign.only(*rows["contest"].unique()).blind()
        votes = blind.projects[KEY].merge(rows, "left", KEY)["votes"]
        found.append(Forecast(str(model), blind, predictions(votes), Deviations.none(), _(STRONG_SOURCE)))
    return found
