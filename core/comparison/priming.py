"""Which primers a forecast of a campaign uses."""

from dataclasses import replace

from ..campaign import Campaign, History
from ..forecast.base import Options
from ..primers.saved import primers_for
from ..workspace.cities import find_city


def with_city_primers(options: Options, history: History, campaign: Campaign) -> Options:
    """Primers that are given stay. Files that were only read have no city, and so no primer of its own."""
    known = next((one for one in [campaign, *history] if one.id), None)
    if options.primers or not known or not (city_id := find_city(known.city)):
        return options
    return replace(options, primers=primers_for(city_id, history))
