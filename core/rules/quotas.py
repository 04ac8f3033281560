"""Limits on a district's winners and on a category's spending, kept up as projects are funded."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..campaign import Contest
from ..text.names import listed_names


def own_districts(projects: pd.DataFrame) -> pd.Series:
    """Each project's district, or "" where it names none or several."""
    listed = listed_names(projects["district"].tolist())
    return projects["district"].mask(projects["district"].map(lambda cell: len(listed[cell]) != 1), "")


def in_category(projects: pd.DataFrame, name: str) -> np.ndarray:
    cells = projects["category"].tolist()
    listed = listed_names(cells)
    return np.array([name in listed[cell] for cell in cells])


@dataclass(frozen=True)
class Quotas:
    """For several draws at once. Methods take one project for each draw."""

    district: np.ndarray  # Each project's, as a number.
    capped: np.ndarray  # By project and cap: whether it counts towards it.
    winners: np.ndarray  # So far, by draw and district.
    cap_left: np.ndarray  # By draw and cap.
    most_winners: float

    @classmethod
    def of(cls, contest: Contest, projects: pd.DataFrame, draws: int) -> "Quotas":
        district, names = pd.factorize(own_districts(projects))
        capped = np.array([in_category(projects, name) for name, _cap in contest.category_caps], dtype=bool)
        return cls(
            district,
            capped.reshape(-1, len(projects)).T,
            np.zeros((draws, len(names)), dtype=int),
            np.tile([float(cap) for _name, cap in contest.category_caps], (draws, 1)),
            contest.top_per_district or np.inf,
        )

    def among(self, positions: np.ndarray) -> "Quotas":
        """For some of the projects. The running totals are shared with this one."""
        return replace(self, district=self.district[positions], capped=self.capped[positions])

    def district_full(self, projects: np.ndarray) -> np.ndarray:
        return self.winners[np.arange(len(projects)), self.district[projects]] >= self.most_winners

    def room(self, projects: np.ndarray) -> np.ndarray:
        """The most that each may be paid under its categories' caps."""
        return np.where(self.capped[projects], self.cap_left, np.inf).min(axis=1, initial=np.inf)

    def count(self, projects: np.ndarray, funded: np.ndarray, paid: np.ndarray) -> None:
        self.winners[np.arange(len(projects)), self.district[projects]] += funded
        self.cap_left[:] -= self.capped[projects] * paid[:, None]
