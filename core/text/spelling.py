"""Texts as sparse vectors of their letter sequences, which catch names and series that embeddings blur."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from .words import fold

_MIX = np.uint64(0x9E3779B97F4A7C15)


def letter_grams(texts: Sequence[str], lengths: Sequence[int], bits: int) -> sparse.csr_array:
    """Which sequences of these lengths each text has, hashed into 2**bits columns."""
    padded = [f" {fold(text)} " for text in texts]
    letters = np.frombuffer("".join(padded).encode("utf-32-le"), np.uint32).astype(np.uint64)
    owner = np.repeat(np.arange(len(texts), dtype=np.uint64), [len(text) for text in padded])
    hashes, cells = letters * _MIX, []
    for length in range(2, max(lengths) + 1):
        hashes = (hashes[:-1] ^ letters[length - 1 :]) * _MIX
        if length in lengths:
            row = owner[: len(hashes)]
            cells.append((row << np.uint64(bits) | hashes >> np.uint64(64 - bits))[row == owner[length - 1 :]])
    found = np.sort(np.concatenate(cells))
    found = found[np.diff(found, prepend=found[:1] + np.uint64(1)) != 0]
    where = (found >> np.uint64(bits)).astype(np.int32), (found & np.uint64(2**bits - 1)).astype(np.int32)
    return sparse.csr_array((np.ones(len(found), np.float32), where), shape=(len(texts), 2**bits))


def rarity(grams: sparse.csr_array) -> np.ndarray:
    """Each column's inverse document frequency."""
    counts = np.bincount(grams.indices, minlength=grams.shape[1])
    return (np.log((1 + grams.shape[0]) / (1 + counts)) + 1).astype(np.float32)


def unit_rows(grams: sparse.csr_array, weights: np.ndarray | None = None) -> sparse.csr_array:
    """Rows of length one, after weighting the columns, so that products are cosines."""
    values = grams.data if weights is None else weights[grams.indices]
    rows = np.repeat(np.arange(grams.shape[0]), np.diff(grams.indptr))
    lengths = np.sqrt(np.bincount(rows, values**2, grams.shape[0])).astype(np.float32)
    lengths[lengths == 0] = 1  # A row whose columns all weigh nothing.
    return sparse.csr_array((values / lengths[rows], grams.indices, grams.indptr), shape=grams.shape)
