"""Where ideas are, by district and by coordinates."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

_EARTH_RADIUS_METRES = 6_371_000


def points_of(ideas: pd.DataFrame) -> np.ndarray:
    """Each idea's position in metres from the Earth's centre. NaN without a `latitude` and a `longitude`."""
    latitude, longitude = np.radians(ideas.reindex(columns=["latitude", "longitude"]).to_numpy(float)).T
    around = np.cos(latitude)
    return _EARTH_RADIUS_METRES * np.column_stack(
        [around * np.cos(longitude), around * np.sin(longitude), np.sin(latitude)]
    )


def nearness(first: np.ndarray, second: np.ndarray, metres: float) -> np.ndarray:
    """For each pair of points: 1 on the same spot, a half at `metres`, and 0 far away or without coordinates."""
    return np.fmax(np.exp2(cdist(first, second).astype(np.float32) / -metres), 0)


def agreement(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each pair of names, such as districts': 1 if they are equal, -1 if not, and 0 if either is empty."""
    codes, names = pd.factorize(np.concatenate([first, second]))
    named = (names != "")[codes].astype(np.int8)
    split = len(first)
    equal = np.where(codes[:split, None] == codes[split:], np.int8(1), np.int8(-1))
    return equal * named[:split, None] * named[split:]
