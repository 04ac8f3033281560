"""The trivial baseline that every model has to beat."""

import numpy as np
import pandas as pd

from ..campaign import Campaign
from ..i18n import N_
from .base import Forecaster, predictions
from .scale import appeal_of, centred, contest_numbers, log_costs

# The order is by cost whatever the history says. The history only sets how far apart the votes lie.
_LEAST_SLOPE = 0.05
_USUAL_SLOPE = 0.3


class Cost(Forecaster):
    name = "cost"
    summary = N_("The costlier project gets more votes.")
    needs_history = False

    def _fit(self) -> None:
        self.slope = _USUAL_SLOPE
        if self.history:
            past = self.history[-1].projects
            costs = centred(log_costs(past), contest_numbers(past))
            self.slope = max(float(np.dot(costs, appeal_of(past)) / (np.dot(costs, costs) + 1)), _LEAST_SLOPE)

    def predict(self, campaign: Campaign) -> pd.DataFrame:
        return predictions(self.scale.votes(campaign, self.slope * log_costs(campaign.projects)))
