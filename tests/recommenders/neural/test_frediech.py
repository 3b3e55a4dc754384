from math import log2, sqrt

import numpy as np
import pytest
from keras import ops

from tests.networks import matrix_of
from tests.recommenders.neural.small import USERS, text_vectors, two_camps
from weaktie.recommenders.neural.frediech import FRediECH, Published, convolution_weights
from weaktie.recommenders.neural.scoring import best_candidates
from weaktie.recommenders.neural.tables import Tables
from weaktie.recommenders.neural.trainer import on_device, train

BY_TYPE = two_camps()
LINKS = BY_TYPE[0] + BY_TYPE[1]


def literal_convolution(links, all_types):
    links, all_types = links.toarray() > 0, all_types.toarray() > 0
    weights = np.zeros(links.shape)
    for u in range(len(links)):
        ego = [u, *np.flatnonzero(all_types[u])]
        for j in [u, *np.flatnonzero(links[u])]:
            weights[u, j] = 1 / sqrt((1 + links[u, ego].sum()) * (1 + links[j, ego].sum()))
    return weights


def literal_scores(model):
    """The network as the paper draws it, a pair at a time."""
    published, array = isinstance(model, Published), ops.convert_to_numpy

    def dense(layer, x):
        return x @ array(layer.kernel) + array(layer.bias)

    embeddings, z = [array(model.embeddings[0]), array(model.embeddings[-1])], []
    for side, x in enumerate(embeddings):
        if model.projections:
            x = np.hstack((x, dense(model.projections[side], model.fixed["text"])))
        towers = zip(BY_TYPE, model.convolutions, strict=True)
        z.append(np.hstack([dense(layers[side], literal_convolution(links, LINKS) @ x) for links, layers in towers]))
    scores = np.zeros((6, USERS))
    for u, v in np.ndindex(scores.shape):
        hidden = dense(model.deep.first, np.append(z[0][u], z[1][v]))
        scores[u, v] = dense(model.deep.rest[0], hidden if published else np.maximum(hidden, 0))[0]
        if model.wide:
            scores[u, v] += dense(model.wide, np.append(embeddings[0][u], embeddings[1][v]))[0]
        if not published:
            scores[u, v] += z[0][u] @ z[1][v]
        if model.wide and not published:
            scores[u, v] += np.append(z[0][u], embeddings[0][u]) @ array(model.cross) @ embeddings[1][v]
    return scores


def test_convolution_weights_count_links_inside_the_ego_network():
    np.testing.assert_allclose(convolution_weights(BY_TYPE[0], LINKS).toarray(), literal_convolution(BY_TYPE[0], LINKS))


def test_the_published_network_has_the_authors_parameter_count():
    links = matrix_of([(0, 1)], 6450)
    model = Published(links, [links] * 3, text_vectors(6450, 768), seed=0, beta=0)
    assert sum(np.prod(weight.shape) for weight in model.weights) == 542_338


def test_the_published_network_gives_everyone_one_ranking():
    tables = train(Published(LINKS, BY_TYPE, text_vectors(), seed=0, beta=0, negatives=1), epochs=1)
    first, *others = best_candidates(tables, matrix_of([], USERS), USERS - 1).candidates.tolist()
    for user, ranking in enumerate(others, 1):
        assert [each for each in ranking if each != 0] == [each for each in first if each != user]


@pytest.mark.parametrize(
    ("kind", "text", "settings"),
    [(FRediECH, True, {}), (FRediECH, False, {"wide": False, "dual": True}), (Published, True, {"dual": True})],
)
def test_blockwise_scores_equal_pairwise_ones(kind, text, settings):
    model = kind(LINKS, BY_TYPE, text_vectors() if text else None, seed=0, beta=0, **settings)
    for weight in model.weights:  # biases start at 0, which would hide a misplaced one
        weight.assign_add(0.05 * model.random.standard_normal(weight.shape, np.float32))
    arrays = {name: ops.convert_to_numpy(each) for name, each in model.tables(on_device(model.fixed)).arrays().items()}
    ranking = best_candidates(Tables.from_arrays(arrays), LINKS, 30, block=4)
    for user, scores in enumerate(literal_scores(model)):
        np.testing.assert_allclose(ranking.scores[user], scores[ranking.candidates[user]], atol=1e-4)


@pytest.mark.parametrize("beta", [0, 1, 2])
def test_the_loss_of_a_case_worked_by_hand(beta):
    model = FRediECH(LINKS, BY_TYPE, None, seed=0, beta=0, negatives=1)
    model.beta = beta
    # User 0 links to 1 (four times) and to 2 (once), and is paired with 3 at random. The scores are 2, 0.5 and -1.
    model.tables = lambda inputs: Tables(*on_device([np.float32([[1]] * 4), np.float32([[0], [2], [0.5], [-1]])]))
    # The cosines are 0.8, -1 and 0.6, so with a mean of 0.6 and an sd of 0.2, d is 0.25, 0.9 (clipped) and 0.5.
    directions = np.float32([[1, 0], [0.8, 0.6], [-1, 0], [0.6, 0.8]])
    inputs = {"sources": [[0, 0]], "targets": [[1, 2]], "strangers": [[3]]}
    inputs = {name: np.int32(value) for name, value in inputs.items()}
    inputs |= {
        "strengths": np.float32([[log2(8), log2(2)]]),
        "directions": directions,
        "moments": np.float32([0.6, 0.2]),
    }
    expected = (0.25**beta * (2 - 3) ** 2 + 0.9**beta * (0.5 - 1) ** 2 + 2 * (1 - 0.5) ** beta * (-1) ** 2) / 4
    assert float(model.loss(on_device(inputs))) == pytest.approx(expected, rel=1e-5)


def test_batches_hold_every_link_with_its_strength():
    model = FRediECH(LINKS, BY_TYPE, None, seed=0, beta=0)
    seen = np.zeros((USERS, USERS))
    for batch in model.batches(20):
        seen[batch["sources"], batch["targets"]] = 2 ** batch["strengths"] / 2
    np.testing.assert_allclose(seen, LINKS.toarray(), rtol=1e-5)


def test_lists_are_personal_and_a_higher_beta_leaves_the_camp():
    def own_camp(beta):
        lists = best_candidates(train(FRediECH(LINKS, BY_TYPE, None, 0, beta), epochs=4), LINKS, 5).candidates
        return np.mean(lists % 2 == np.arange(USERS)[:, None] % 2)

    assert own_camp(0) > 0.85
    assert own_camp(3) < 0.5
