"""Matrix factorisation, alone and blended with the similar users' votes."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from weaktie import progress
from weaktie.compiled import CORES
from weaktie.network import Floats, Network, row_numbers
from weaktie.ranking import Ranking
from weaktie.recommenders import nearest
from weaktie.recommenders.entry import Recommender, Request
from weaktie.recommenders.selection import dense_block, one_blas_thread, select
from weaktie.settings import Option

PARAMETERS = (
    Option(
        "factors", int, None, "length of each user's vector (by default from the size)", "Factors", low=1, high=1024
    ),
    Option(
        "regularization", float, None, "pulls vectors towards 0 (by default from the size)", "Regularisation", low=0.001
    ),
    Option("confidence", float, 40.0, "a link counts 1 + this many times a missing one", "Confidence", low=0, high=1e4),
    Option("iterations", int, 15, "rounds of alternating least squares", "Rounds", low=1, high=200),
)


def fit_factors(
    network: Network, seed: int, factors: int | None, regularization: float | None, confidence: float, iterations: int
) -> tuple[Floats, Floats]:
    """Source and candidate vectors from `implicit`'s alternating least squares on the binary link matrix.

    The poster's 260 factors suit its 170,000 links, and smaller networks get fewer. Its regularisation of 150 holds
    down to a few thousand links; on a toy network it would pull every vector to 0.
    """
    from implicit.cpu.als import AlternatingLeastSquares

    links = network.link_count
    with one_blas_thread():
        model = AlternatingLeastSquares(
            factors=factors or max(8, round(260 * min(links / 170_000, 1) ** 0.5)),
            regularization=regularization or 150 * min(links / 3000, 1) ** 0.25,
            alpha=1 + confidence,
            iterations=iterations,
            num_threads=CORES,
            random_state=seed,
        )
        progress.report("Fitting factors", 0, iterations)
        model.fit(
            sparse.csr_matrix(network.out, dtype=np.float32),
            show_progress=False,
            callback=lambda done, *_: progress.report("Fitting factors", done + 1, iterations),
        )
    return model.user_factors, model.item_factors


def _implicit_mf(request: Request, **parameters: Any) -> Ranking:
    """The dot product of the user's and the candidate's vectors."""
    sources, candidates = fit_factors(request.network, request.seed, **parameters)
    with one_blas_thread():
        return select(request, lambda start, stop: sources[start:stop] @ candidates.T, dense_block(len(sources)))


def blend(request: Request, neighbours: int, k1: float, b: float, hub_cap: int, **parameters: Any) -> Ranking:
    """knn + implicit-mf, each divided by the user's highest score, known contacts included."""
    sources, candidates = fit_factors(request.network, request.seed, **parameters)
    votes_for, notes = nearest.knn_scorer(request.network, neighbours, k1, b, hub_cap)

    def score(start: int, stop: int) -> Floats:
        scores, votes = sources[start:stop] @ candidates.T, votes_for(start, stop)
        highest = scores.max(axis=1, keepdims=True)
        scores /= np.where(highest > 0, highest, 1)
        rows, most = row_numbers(votes), np.zeros(stop - start)
        np.maximum.at(most, rows, votes.data)
        scores[rows, votes.indices] += votes.data / most[rows]
        return scores

    with one_blas_thread():
        return replace(select(request, score, dense_block(len(sources))), notes=notes)


def _seconds(users: int, links: int) -> float:
    return 3e-4 * users + 6e-6 * links + 6e-9 * users**2


implicit_mf = Recommender(
    "implicit-mf",
    "Matrix factorisation",
    "Learns a short vector for everyone, so that linked users' vectors agree. The poster's most accurate recommender.",
    "Hu, Koren and Volinsky, 2008",
    _implicit_mf,
    PARAMETERS,
    featured=True,
    seconds=_seconds,
)

ENTRIES = (
    Recommender(
        "blend",
        "Blend",
        "Adds the scores of similar users and of matrix factorisation, which make different mistakes.",
        "weaktie",
        blend,
        (*PARAMETERS, *nearest.PARAMETERS),
        featured=True,
        seconds=_seconds,
    ),
    implicit_mf,
)
