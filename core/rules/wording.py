"""Rules and outcomes in words."""

from ..campaign import Campaign, Contest
from ..i18n import N_, _, money, ngettext
from .funding import official_contests
from .greedy_rules import least_votes, needs_ballots, stand_in

RULE_LABELS = {
    "greedy": N_("Most votes first, skipping what does not fit"),
    "greedy-no-skip": N_("Most votes first, until a project does not fit"),
    "greedy-threshold": N_("Most votes first, with a minimum of votes"),
    "greedy-top-up": N_("Most votes first, topping up a last project that nearly fits"),
    "greedy-part-fund": N_("Most votes first, giving what is left to the first project that does not fit"),
    "equalshares": N_("Equal Shares"),
    "equalshares/add1": N_("Equal Shares, with shares raised to use the budget"),
    "equalshares-comparison": N_("Equal Shares, unless voters prefer the most voted"),
    "equalshares/add1-comparison": N_("Equal Shares with raised shares, unless voters prefer the most voted"),
}


def rule_label(rule: str) -> str:
    if rule in RULE_LABELS:
        return _(RULE_LABELS[rule])
    return _("Not stated") if rule == "unknown" else _("A rule of the city's own")


def describe_rule(contest: Contest, currency: str = "") -> str:
    """How the contest's winners are worked out from vote totals, in a few sentences."""
    if needs_ballots(contest.rule):
        return f"{rule_label(contest.rule)}."
    rule = stand_in(contest.rule)
    sentences = [f"{rule_label(rule)}."]
    if needed := round(least_votes(rule, contest.threshold)):
        sentences.append(ngettext("A project needs {count} vote.", "A project needs {count} votes.", needed))
    if contest.envelopes:
        sentences.append(_envelope_sentence(contest, currency))
    sentences += _quota_sentences(contest, currency)
    if contest.envelopes and contest.common_pot:
        message = _("What is left of the {budget} then goes to the most voted of the other projects.")
        sentences.append(message.format(budget=money(contest.total_budget or 0, currency)))
    if contest.rule not in (rule, "unknown"):
        sentences.append(_("This stands in for the real rule, which cannot be worked out from vote totals."))
    return " ".join(sentences)


def outcome_note(result: Campaign) -> str:
    """What to say beside the winners of a finished campaign. Empty where all are official, or none can be had."""
    official = official_contests(result)
    others = [contest for key, contest in result.contests.items() if key not in official]
    if not any(contest.picks_winners and not needs_ballots(contest.rule) for contest in others):
        return ""
    if official:
        return _("Some contests' winners are worked out from the votes and the funding rule, and are not official.")
    return _("The winners are worked out from the votes and the funding rule. They are not the official list.")


def _quota_sentences(contest: Contest, currency: str) -> list[str]:
    sentences = []
    if top := contest.top_per_district:
        sentences.append(
            ngettext("A district has {count} winner at most.", "A district has {count} winners at most.", top)
        )
    if least := contest.least_per_district:
        sentences.append(
            ngettext(
                "Each district is guaranteed {count} winner, as far as the budget goes.",
                "Each district is guaranteed {count} winners, as far as the budget goes.",
                least,
            )
        )
    for name, amount in contest.category_reserves:
        sentences.append(_("{amount} is reserved for “{name}”.", name=name, amount=money(amount, currency)))
    for name, amount in contest.category_caps:
        sentences.append(_("At most {amount} goes to “{name}”.", name=name, amount=money(amount, currency)))
    return sentences


def _envelope_sentence(contest: Contest, currency: str) -> str:
    if contest.envelope_column == "category":
        return _("Each category has its own budget.")
    amounts = set(contest.envelopes.values())
    if len(amounts) > 1:
        return _("Each district has its own budget.")
    return _("Each district has its own budget of {amount}.", amount=money(amounts.pop(), currency))
