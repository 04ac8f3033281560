"""Models compared on a finished campaign."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..drafting.labels import contest_names
from ..errors import UserError
from ..evaluate.backtest import Backtest
from ..evaluate.published import PAPER_DIMENSIONS
from ..evaluate.recordings import STRONG_SOURCE, recorded_contests, recordings, strong_recordings
from ..evaluate.scores import Scores
from ..evaluate.track_record import measure_record
from ..forecast.base import Options
from ..forecast.pasted import CopyPastePrompt
from ..forecast.registry import WITHOUT_LLM, usable
from ..forecast.run import Forecast
from ..i18n import _, ngettext, number
from ..rules import outcome_note
from ..sources.cities import City
from ..sources.downloads import Unreachable
from ..workspace.forecasts import keep_track_record
from .priming import with_city_primers
from .saved import save_forecast, saved_forecasts

# A forecast of less than this share of the projects has not been tested on them all.
NEARLY_ALL = 0.9


@dataclass(frozen=True, eq=False)
class Comparison:
    """Forecasts of one finished campaign, with their scores.

    Attributes:
        test: The history and the result.
        forecasts: Those that were made for this comparison. `cost` is always one.
        recorded: The paper's recorded forecasts, and a frontier LLM's.
        saved: Those that are saved with the campaign.
        notes: What to know of the data.
        gaps: A sentence on the city's contests that could not be downloaded.
    """

    test: Backtest
    forecasts: list[Forecast]
    recorded: list[Forecast] = field(default_factory=list)
    saved: list[Forecast] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    gaps: str = ""

    @cached_property
    def scores(self) -> Scores:
        """Of all forecasts that cover the campaign, on the same projects. `scores.summary` is the table."""
        return self.test.score([*self.forecasts, *(one for one in self._earlier if covers(one, self.test))])

    @cached_property
    def partial_scores(self) -> list[Scores]:
        """Recorded and saved forecasts of a part of the campaign, each beside the new ones on that part alone."""
        parts = defaultdict(list)
        for one in self._earlier:
            scored = self.test.scored_by(one)
            if not covers(one, self.test) and scored["contest"].duplicated().any():
                parts[frozenset(scored.index)].append(one)
        return [self.test.score([*self.forecasts, *part]) for part in parts.values()]

    @property
    def verdict(self) -> str:
        """Which model to use. A recording cannot be used, so one that did better gets a sentence of its own."""
        taus = self.scores.summary["tau"]
        saved_llms = [one for one in self.saved if one.model not in WITHOUT_LLM]
        usable_here = [one.label for one in [*self.forecasts, *saved_llms]]
        sentence, best = self.scores.verdict(usable_here), taus.idxmax()
        if best in usable_here:
            return sentence
        lead = _("{model} did better, with τ {tau}.", model=best, tau=number(taus[best], 2))
        return f"{sentence} {lead}"

    def describe_part(self, scores: Scores) -> str:
        """A heading for one of `partial_scores`."""
        names = contest_names(self.test.result)
        return ngettext(
            "Scored apart, on {count} project of: {contests}",
            "Scored apart, on {count} projects of: {contests}",
            scores.summary["projects"].iloc[0],
            contests="; ".join(name for key, name in names.items() if key in set(scores.projects["contest"])),
        )

    def describe_recordings(self) -> str:
        """Where the recordings come from, or "" if there are none."""
        sentences = []
        if any(one.source != _(STRONG_SOURCE) for one in self.recorded):
            sentences.append(_("The recordings of GPT-4 Turbo, pvm and knn are those of Zambrano et al. (2025)."))
        if any(one.source == _(STRONG_SOURCE) for one in self.recorded):
            sentences.append(
                _(
                    "The frontier LLM's are model-labelled: it was given only Ballotcast's prompts, those of ic and "
                    "rag in batches of up to 50 projects. It may have met this public data in training."
                )
            )
        return " ".join(sentences)

    def with_saved(self) -> "Comparison":
        """With the forecasts that are saved now, but for those that this comparison has just made again."""
        fresh = {one.label for one in self.forecasts}
        saved = saved_forecasts(self.test.result, english=self.test.english)
        return replace(self, saved=[one for one in saved if one.label not in fresh])

    def only(self, models: Sequence[str], *, recorded: bool = True) -> "Comparison":
        """With only these of the new forecasts, and `cost`."""
        forecasts = [one for one in self.forecasts if one.model in (*models, "cost")]
        return replace(self, forecasts=forecasts, recorded=self.recorded if recorded else [])

    @property
    def _earlier(self) -> list[Forecast]:
        return [*self.saved, *self.recorded]


def compare_models(
    city: City,
    cycle: int | None = None,
    models: Sequence[str] = (),
    *,
    contests: Sequence[str] | None = None,
    options: Options | None = None,
    primer: bool = True,
    answer: str = "",
    assistant: str = "chat assistant",
    recorded: bool = False,
    saved: bool = False,
    save: bool = False,
    paper_dimensions: bool = False,
) -> Comparison:
    """Forecast a finished campaign from its earlier cycles, and score each model against the result.

    Args:
        city: From `load_city`.
        cycle: The year to forecast. By default, the latest finished one.
        models: Their names. By default, all that need no LLM. `cost` is always added.
        contests: The ids of those to score. By default all, or with `recorded` those that have recordings.
        options: The LLM, the language of texts and prompts, primers and progress.
        primer: Let `learned` use the city's primers that are old enough, unless `options` has some.
        answer: A chat assistant's reply to the whole-list prompt, to score as well.
        assistant: Who gave `answer`.
        recorded: Add the forecasting paper's recorded forecasts, and a frontier LLM's.
        saved: Add the forecasts that are saved with the campaign.
        save: Keep each LLM's forecast and track record, which then weighs it in shortlists. Else nothing is saved.
        paper_dimensions: Give `pvm` and `knn` the PCA dimensions that the paper chose on this very result.

    Raises:
        UserError: The city has no such finished cycle or contest, or a model cannot run on it.
    """
    options = options or Options()
    test = chosen_backtest(city, cycle, contests, english=options.english, recorded=recorded)
    if primer and (not models or "learned" in models):
        options = with_city_primers(options, city.before(test.result.cycle), test.result)
    forecasts = []
    for name in dict.fromkeys([*(models or default_models(test)), "cost"]):
        dimension = PAPER_DIMENSIONS.get((name, city.name)) if paper_dimensions else options.dimension
        forecasts.append(test.forecast(name, replace(options, dimension=dimension)))
    if answer:
        forecasts.append(CopyPastePrompt(test.history, test.result).read(answer, assistant)[0])
    if save:
        answers = [one for one in forecasts if one.source]
        if not answers:
            raise UserError(_("Only a language model's backtest is saved, and none was asked for."))
        for one in answers:
            save_backtest(test, one, options)
    notes = [outcome_note(test.result)]
    if city.invented:
        notes.append(_("These scores come from invented data, and show nothing about accuracy."))
    earlier = strong_recordings(test.result) if recorded and not test.english else []
    try:
        earlier += recordings(test.result, english=test.english) if recorded else []
    except Unreachable:
        notes.append(_("The paper's recorded forecasts could not be downloaded."))
    comparison = Comparison(test, forecasts, earlier, notes=[note for note in notes if note], gaps=city.gaps())
    return comparison.with_saved() if saved else comparison


def chosen_backtest(
    city: City, cycle: int | None, contests: Sequence[str] | None, *, english: bool = False, recorded: bool = False
) -> Backtest:
    """What `compare_models` tests on, given the same arguments."""
    if contests is None:
        contests = recorded_contests(Backtest.of(city, cycle).result) if recorded else []
    test = Backtest.of(city, cycle, contests)
    return test.in_english() if english else test


def default_models(test: Backtest) -> list[str]:
    return [name for name in usable(test.history) if name in WITHOUT_LLM]


def covers(forecast: Forecast, test: Backtest) -> bool:
    return bool(len(test.scored_by(forecast)) >= NEARLY_ALL * test.result.projects["votes"].notna().sum())


def save_backtest(test: Backtest, llm: Forecast, options: Options) -> None:
    """Keep an LLM's forecast of a finished campaign and, if it covers nearly all of it, its track record."""
    save_forecast(llm, test.history, before_vote=False, english=test.english)
    if covers(llm, test):
        learned, cost = test.run(["learned"], with_city_primers(options, test.history, test.result))
        record = measure_record(llm, learned, cost, test.result)
        keep_track_record(replace(record, english=test.english, contests=test.contests), test.result)
