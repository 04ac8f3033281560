"""The Gaussian process that corrects the prior."""

import numpy as np
import pandas as pd
from scipy import linalg

from ...jobs import on_all_cores
from . import kernel
from .features import Features
from .kernel import BLOCK, Weights
from .sample import Sample

# A primer's weight. Its examples have less noise than real results, as expected votes hold no luck. But they also share
# their author's bias, a pattern with this share of the city's own variance, which real results can overrule.
PRIMER_NOISE, PRIMER_BIAS = 0.7, 0.3


class Process:
    def __init__(self, sample: Sample, weights: Weights) -> None:
        self.sample, self._weights = sample, weights
        known = sample.features
        covariance = np.zeros((len(known), len(known)), np.float32)

        def fill(start: int) -> None:  # The factorisation reads one triangle only.
            end = start + BLOCK
            covariance[:end, start:end] = kernel.likeness(known[:end], known[start:end], weights)

        on_all_cores(fill, range(0, len(known), BLOCK))
        if sample.real_count:
            covariance[sample.real_count :, sample.real_count :] *= 1 + PRIMER_BIAS
        kernel.add_noise(covariance, known, sample.contests, weights)
        examples = np.arange(sample.real_count, len(known))
        covariance[examples, examples] += (PRIMER_NOISE - 1) * weights["noise"]
        lower = linalg.cholesky(covariance.T, lower=True, overwrite_a=True, check_finite=False)
        whitened = linalg.solve_triangular(lower, sample.residual, lower=True, check_finite=False)
        self._coefficients = linalg.solve_triangular(lower, whitened, lower=True, trans="T", check_finite=False)
        # Real rows come first and in order of time, so the factor already holds the correction of the last cycle by
        # the real cycles before it.
        real = known.cycle[: sample.real_count]
        earlier = np.count_nonzero(real < real.max(initial=0))
        self.last_correction = lower[earlier : len(real), :earlier] @ whitened[:earlier]

    def corrections(self, new: Features) -> pd.DataFrame:
        """What each part of the kernel adds to the prior. Likeness to a primer's examples is the column "primer"."""
        return pd.concat(on_all_cores(self._of_block, kernel.blocks(new)), ignore_index=True)

    def _of_block(self, new: Features) -> pd.DataFrame:
        known, weights, real = self.sample.features, self._weights, self.sample.real_count
        faded = self._coefficients * kernel.fading(known, new[:1], weights)[:, 0]
        columns = {"primer": np.zeros(len(new))}
        for name, part in kernel.pair_parts(known, new):
            columns[name] = weights[name] * (faded[:real] @ part[:real])
            columns["primer"] += weights[name] * (faded[real:] @ part[real:])
        by_number = new.numbers * (faded @ known.numbers * kernel.number_weights(weights))
        return pd.DataFrame(columns | dict(zip(kernel.NUMBER_PARTS, by_number.T, strict=True)))
