from itertools import pairwise

import numpy as np
import pytest
from keras import ops

from tests.networks import matrix_of, random_links
from weaktie.recommenders.neural.scoring import best_candidates, cross_scores, link_scores
from weaktie.recommenders.neural.tables import Tables
from weaktie.recommenders.neural.trainer import on_device

USERS = 23


def whole_number_tables(widths):
    """Small whole numbers make the sums exact, and ties common."""
    random = np.random.default_rng(0)

    def draw(*shape):
        return np.float32(random.integers(-2, 3, shape))

    hidden = (draw(USERS, widths[0]), draw(USERS, widths[0])) if widths else ()
    head = tuple((draw(a, b), draw(b)) for a, b in pairwise(widths))
    return Tables(draw(USERS, 3), draw(USERS, 3), *hidden, head=head)


def score(tables, u, v):
    value = tables.source_hidden[u] + tables.candidate_hidden[v] if tables.head else [0]
    for kernel, bias in tables.head:
        value = np.maximum(value, 0) @ kernel + bias
    return tables.source[u] @ tables.candidate[v] + value[0]


@pytest.mark.parametrize(("widths", "depth", "block"), [((), 30, None), ((4, 1), 6, 5), ((4, 3, 2, 1), 18, 7)])
def test_training_and_ranking_agree_with_a_sort_of_every_pair(widths, depth, block):
    tables, links = whole_number_tables(widths), random_links(0, USERS, 0.3)
    expected = np.array([[score(tables, u, v) for v in range(USERS)] for u in range(USERS)])
    ranking = best_candidates(tables, matrix_of(links, USERS), depth, block)
    for u in range(USERS):
        best = sorted(((expected[u, v], v) for v in range(USERS) if v != u and (u, v) not in links), reverse=True)
        assert list(zip(ranking.scores[u], ranking.candidates[u], strict=True)) == (best + [(0, -1)] * depth)[:depth]

    moved, everyone = Tables.from_arrays(on_device(tables.arrays())), np.arange(USERS)
    assert (ops.convert_to_numpy(cross_scores(moved, everyone[None], everyone[None]))[0] == expected).all()
    assert (ops.convert_to_numpy(link_scores(moved, everyone, everyone[::-1])) == expected[:, ::-1].diagonal()).all()
