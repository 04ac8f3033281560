"""What the first release stored must open in every later one. Its campaigns are checked in sources/test_stored.py."""

import shutil
from pathlib import Path

from core.site import site
from core.sources.stored import stored_campaigns

from core.comparison.saved import saved_forecasts
from core.evaluate import runs
from core.evaluate.track_record import find_record
from core.simulation.run import SHELF


def test_every_kind_of_item_in_the_first_format_opens(home):
    shutil.copytree(Path(__file__).parent / "fixtures/workspace-v1", home / "workspace")
    (saved,) = saved_forecasts(stored_campaigns()[1]).values()
    assert saved.model == "cost" and saved.table()["rank"].tolist() == [1, 2, 3]
    assert find_record("Inventon", "whole-list", "invented model", 2026).weight == 0.75
    assert runs.known("Inventon", 2025)[0][0].models == ("nc",)
    assert (site().published_cycles, site().rules) == ([2025], "On public land only.")
    (simulation,), damaged = SHELF.load_all()[0].values(), SHELF.load_all()[1]
    assert (simulation.totals.sum(), damaged) == (3, [])
