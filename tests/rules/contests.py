"""Small random contests, with many ties, for property tests."""

from hypothesis import strategies as st

from core.campaign import Contest, campaign_from_rows
from core.rules import GREEDY_RULES

DISTRICTS = ["North", "South", "Port"]


def town(rows, **contest):
    """From rows of id, district, cost and votes."""
    projects = [dict(zip(["project_id", "district", "cost", "votes"], row, strict=True), contest="c") for row in rows]
    return campaign_from_rows("Town", 2025, projects, contests={"c": Contest("c", **contest)})


@st.composite
def results(draw):
    ids = draw(st.permutations([str(number) for number in range(5, 14)]))
    cells = st.tuples(st.sampled_from(DISTRICTS), st.sampled_from([0, 10, 20, 20, 25, 40]), st.integers(0, 5))
    envelopes = draw(st.dictionaries(st.sampled_from(DISTRICTS), st.sampled_from([0, 20, 36, 50])))
    return town(
        [(project, *draw(cells)) for project in ids],
        budget=sum(envelopes.values()) + draw(st.sampled_from([0, 18, 40, 70])),
        rule=draw(st.sampled_from([*GREEDY_RULES, "unknown"])),
        threshold=draw(st.sampled_from([0, 2])),
        district_budgets=tuple(envelopes.items()),
        common_pot=draw(st.booleans()),
    )
