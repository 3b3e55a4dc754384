"""From scores to a ranking: exclusion and top-N for every recommender."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from weaktie.compiled import in_blocks, inner, kernel
from weaktie.network import Floats, Ints
from weaktie.ranking import Ranking
from weaktie.recommenders.entry import Request

#: Gives the scores of the users start..stop, one row each, for every candidate.
Scorer = Callable[[int, int], np.ndarray | sparse.csr_array]

SPARSE_BLOCK = 256


def dense_block(users: int) -> int:
    """How many users to score at once when each gets a score for everyone."""
    return int(np.clip(2**22 // users, 8, 256))


def select(request: Request, scorer: Scorer, block: int = SPARSE_BLOCK, zeros_count: bool = False) -> Ranking:
    """Everyone's best candidates, leaving out themselves, their known contacts and scores of exactly 0."""
    known = request.network.known(request.follow_backs)
    with threadpool_limits(1, "blas"):
        return best_of_rows(scorer, known, request.depth, block, zeros_count, "Scoring candidates")


def best_of_rows(
    scorer: Scorer, banned: sparse.csr_array, depth: int, block: int, zeros_count: bool, label: str
) -> Ranking:
    """The `depth` highest scores of each row, off the diagonal and outside `banned`. Ties go to the higher column."""
    size = banned.shape[0]
    candidates, scores = np.full((size, depth), -1, np.int32), np.zeros((size, depth))
    everyone = np.arange(size, dtype=np.int32)

    def work(start: int, stop: int) -> None:
        rows = scorer(start, stop)
        if isinstance(rows, np.ndarray):
            starts, columns, values = np.arange(stop - start + 1) * size, everyone, rows.ravel()
        else:
            starts, columns, values = rows.indptr.astype(np.int64), rows.indices.astype(np.int32, copy=False), rows.data
        _keep_best(
            start, starts, columns, values, isinstance(rows, np.ndarray), zeros_count, banned.indptr, banned.indices,
            np.zeros(size, np.bool_), candidates[start:stop], scores[start:stop],
        )  # fmt: skip

    in_blocks(work, size, block, label)
    return Ranking(candidates, scores)


@inner
def _sink(ids: Ints, scores: Floats, size: int, at: int, candidate: int, score: float) -> None:
    """Put a candidate at `at` in a heap whose root is the worst, and move it down to its place."""
    while True:
        child = 2 * at + 1
        if child >= size:
            break
        if child + 1 < size:
            left, right = scores[child], scores[child + 1]
            child += (right < left) | ((right == left) & (ids[child + 1] < ids[child]))
        if score < scores[child] or (score == scores[child] and candidate < ids[child]):
            break
        ids[at], scores[at] = ids[child], scores[child]
        at = child
    ids[at], scores[at] = candidate, score


@kernel
def _keep_best(
    first: int, starts: Ints, columns: Ints, values: Floats, dense: bool, zeros_count: bool,
    banned_starts: Ints, banned: Ints, is_banned: np.ndarray, best: Ints, best_scores: Floats,
) -> None:  # fmt: skip
    depth = best.shape[1]
    for row in range(len(best)):
        user, ids, scores = first + row, best[row], best_scores[row]
        for other in banned[banned_starts[user] : banned_starts[user + 1]]:
            is_banned[other] = True
        offered = values[starts[row] : starts[row + 1]]
        names = columns[0 if dense else starts[row] :]
        # The heap starts full of placeholders that lose to any candidate.
        for at in range(depth):
            scores[at] = -np.inf
        floor, count = -np.inf, 0
        for at in range(len(offered)):
            score = np.float64(offered[at])
            if score >= floor and (score != 0 or zeros_count):
                candidate = np.int64(names[at])
                if (score > floor or candidate > ids[0]) and candidate != user and not is_banned[candidate]:
                    _sink(ids, scores, depth, max(depth - 1 - count, 0), candidate, score)
                    floor, count = scores[0], count + 1
        for last in range(depth - 1, -1, -1):
            worst, worst_score = ids[0], scores[0]
            _sink(ids, scores, last, np.int64(0), np.int64(ids[last]), scores[last])
            ids[last], scores[last] = worst, worst_score if worst >= 0 else 0.0
        for other in banned[banned_starts[user] : banned_starts[user + 1]]:
            is_banned[other] = False
