"""What another rule would have funded in a finished contest."""

import pandas as pd

from ..campaign import Campaign
from ..errors import UserError
from ..i18n import _
from ..public_cities import catalogue
from ..rules import needs_ballots, outcome, winners
from ..sources.catalogue import pb_file


def under_rule(result: Campaign, contest: str, rule: str) -> pd.DataFrame:
    """The contest's projects by votes, with `funded` as it was and `instead` under the rule."""
    result, ballots = result.only(contest), []
    if needs_ballots(rule):
        if contest in catalogue().get(result.city, {}).get(result.cycle, []):
            ballots = pb_file(contest, ballots=True).ballots
        if not ballots:
            raise UserError(_("Equal Shares needs each voter's ballot, and the data of this contest has none."))
    instead = result.projects["project_id"].isin(outcome(result, contest, rule, ballots))
    return result.projects.assign(funded=winners(result) == 1, instead=instead).sort_values("votes", ascending=False)
