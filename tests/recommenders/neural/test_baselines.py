import numpy as np
import pytest

from tests.recommenders.neural.small import USERS, text_vectors, two_camps
from weaktie.recommenders.neural.diffnet import DiffNet
from weaktie.recommenders.neural.graphrec import GraphRec
from weaktie.recommenders.neural.mult_vae import MultVAE
from weaktie.recommenders.neural.neural_cf import NeuralCF
from weaktie.recommenders.neural.scoring import best_candidates
from weaktie.recommenders.neural.trainer import train


@pytest.mark.parametrize(
    ("kind", "settings"), [(NeuralCF, {}), (GraphRec, {}), (DiffNet, {"text": text_vectors()}), (MultVAE, {})]
)
def test_each_baseline_finds_the_planted_camps(kind, settings):
    replies, mentions = two_camps()
    tables = train(kind(replies + mentions, seed=0, **settings), epochs=8)
    lists = best_candidates(tables, replies + mentions, 5).candidates
    assert np.mean(lists % 2 == np.arange(USERS)[:, None] % 2) > 0.8
