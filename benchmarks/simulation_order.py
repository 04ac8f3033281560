"""How much of the embedded model's order effect shuffling removes. Arguments: the number of voters, and a model."""

import sys

from core.llm.models import LOCAL_MODELS, LlmChoice, open_model
from core.llm.runner import Llm
from core.simulation.experiments import Experiment
from core.simulation.measures import agreement
from core.simulation.noise import shift
from core.simulation.patterns import position_shares
from core.simulation.setup import Setup
from core.simulation.studies import ZurichStudy
from core.workshop.plan import Plan


def main(voters: str = "20", model: str = LOCAL_MODELS[0].name) -> None:
    llm = Llm(open_model(LlmChoice(model)))
    done = Experiment("order", Plan(ZurichStudy(), Setup("live", int(voters)), "order").carry_out(llm).runs)
    print("| lists compared | votes moved | by chance, on average | by chance, at most | τ-b | votes on lines 1 to 5 |")
    print("|---|---|---|---|---|---|")
    for first, second in ((0, 1), (0, 2), (3, 4)):
        one, other = done.runs[first], done.runs[second]
        moved, top = shift(one, other), " and ".join(f"{position_shares(run)[:5].sum():.0%}" for run in (one, other))
        print(
            f"| {done.labels[first]}, {done.labels[second].lower()} | {moved.moved:.0%} | {moved.usual_chance:.0%} "
            f"| {moved.by_chance:.0%} | {agreement(one.totals, other.totals):.2f} | {top} |"
        )
    print(f"\n{done.conclusion()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
