import shutil

import pandas as pd
import pytest

from core.errors import UserError
from core.forecast.learned import prior
from core.forecast.learned.refit import refit, training_data
from core.jobs import Progress
from core.sources.cities import load_city


def test_it_refuses_to_write_over_the_installed_prior(run_command):
    before = prior.FILE.read_bytes()
    result = run_command("refit", "--out", prior.FILE)
    assert (result.exit_code, prior.FILE.read_bytes()) == (2, before)
    assert "installed prior" in result.stderr


def test_one_missing_file_stops_it(mirror, tmp_path, monkeypatch, run_command):
    first, *others = sorted(mirror.glob("pabulib/*/pb_files/Netherlands_Amsterdam_*.pb"), key=lambda path: path.name)
    for file in others:
        (tmp_path / "partial" / file.relative_to(mirror)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, tmp_path / "partial" / file.relative_to(mirror))
    monkeypatch.setenv("BALLOTCAST_MIRROR", str(tmp_path / "partial"))
    monkeypatch.chdir(tmp_path)
    result = run_command("refit")
    assert result.exit_code == 2
    assert f"1 file of Amsterdam could not be downloaded ({first.name})" in result.stderr
    assert not (tmp_path / "prior.npz").exists()


def test_offline_it_fits_nothing():
    with pytest.raises(UserError, match="Nothing was fitted"):
        training_data(Progress(), whole_catalogue=True)


def test_a_refitted_file_holds_a_variant_without_each_city(mirror, encoder, tmp_path, monkeypatch):
    def few_contests(name):
        history = load_city(name).history[-3:]
        return [past.only(*list(past.contests)[:14]) for past in history]

    cities = {name: few_contests(name) for name in ("Katowice", "Toulouse", "Wrocław")}
    (tmp_path / "prior.npz").write_bytes(refit(cities, Progress()))
    monkeypatch.setattr(prior, "FILE", tmp_path / "prior.npz")
    monkeypatch.setattr(prior, "_stored", prior._stored.__wrapped__)
    assert set(prior.fitted_contests()) == {
        key for history in cities.values() for past in history for key in past.contests
    }
    last = cities["Toulouse"][-1]
    fits = [variant.appeal(last) for variant in (prior.prior_for([last]), prior.prior_for([]))]
    unseen, seen = (last.projects["votes"].rank().corr(pd.Series(fit)) for fit in fits)
    assert 0 < unseen < seen
