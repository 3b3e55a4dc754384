import numpy as np
import pytest

from weaktie.analysis.interval import CONFIDENCE, Interval, paired_interval


def sample(rng, users, lose, gain):
    """Hits that vary by user. Each is lost with chance `lose`, and new ones come at `gain` times the old rate."""
    rates = rng.gamma(1.0, 0.7, users)
    before = rng.poisson(rates)
    return before, rng.binomial(before, 1 - lose) + rng.poisson(gain * rates)


@pytest.mark.parametrize(
    ("users", "lose", "gain"), [(3000, 0.08, 0.03), (300, 0.15, 0.05), (90, 0.1, 0.05), (90, 0.02, 0)]
)
def test_the_interval_covers_a_planted_loss_at_about_its_stated_rate(users, lose, gain, monkeypatch):
    monkeypatch.setattr("weaktie.analysis.interval.RESAMPLES", 800)
    rng = np.random.default_rng(users)
    intervals = [paired_interval(*sample(rng, users, lose, gain), seed) for seed in range(400)]
    covered = np.mean([each.low <= lose - gain <= each.high for each in intervals])
    # With about one hit lost in a whole sample, an interval over counts can only err on the safe side.
    most = 1 if users * lose < 5 else 0.985
    assert CONFIDENCE - 0.03 <= covered <= most


def test_it_agrees_with_resampling_the_users_one_by_one():
    rng = np.random.default_rng(1)
    before, after = sample(rng, 800, 0.15, 0.05)
    draws = rng.integers(800, size=(4000, 800))
    literal = np.quantile(1 - after[draws].sum(axis=1) / before[draws].sum(axis=1), [0.025, 0.975])
    found = paired_interval(before, after, 0)
    assert found.loss == pytest.approx(1 - after.sum() / before.sum())
    assert [found.low, found.high] == pytest.approx(literal, abs=0.004)


def test_pairing_makes_it_narrow_but_never_certain():
    hits = np.random.default_rng(0).poisson(1, 200)
    found = paired_interval(hits, hits, 0)
    assert -0.02 < found.low < found.loss == 0 < found.high < 0.02


def test_no_hits_give_no_interval():
    assert paired_interval(np.zeros(5, int), np.ones(5, int), 0) is None


def test_a_range_is_worded_by_its_signs():
    assert Interval(0.02, 0.01, 0.03).span == "between a loss of 1% and a loss of 3% (95% interval)"
    assert Interval(0.0, -0.01, 0.03).span.startswith("between a gain of 1% and a loss of 3%")
    assert Interval(-0.02, -0.03, -0.01).span.startswith("between a gain of 3% and a gain of 1%")
