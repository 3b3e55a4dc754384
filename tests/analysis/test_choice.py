from dataclasses import replace

import numpy as np
import pytest

from tests.analysis.worlds import links_of, planted, with_held_out
from weaktie.analysis.choice import Choice, NoChoice, choose, choosing_half
from weaktie.errors import InputError
from weaktie.experiment import Experiment
from weaktie.scenario import Scenario

SCENARIO = Scenario(diffusion=False)
DATA = planted()


@pytest.fixture(scope="module")
def experiment():
    return Experiment(DATA)


def literal_loss(experiment, lam, users):
    held_out = set(links_of(DATA.held_out))
    before, after = (experiment.outcome(SCENARIO.but(lam=each)).lists.candidates.tolist() for each in (0, lam))
    hits = [sum((user, other) in held_out for user in users for other in lists[user]) for lists in (before, after)]
    return 1 - hits[1] / hits[0]


@pytest.mark.parametrize("limit", [0.02, 0.1, 1])
def test_it_takes_the_most_diversity_within_the_limit_and_reports_on_the_other_half(experiment, limit):
    half, choice = choosing_half(600, 0), choose(experiment, SCENARIO, limit)
    losses = {lam: literal_loss(experiment, lam, np.flatnonzero(half).tolist()) for lam in choice.losses}
    values = {lam: experiment.outcome(SCENARIO.but(lam=lam)).measures["cegc"] for lam in losses if losses[lam] <= limit}
    assert choice.losses == pytest.approx(losses)
    assert choice.lam == max(values, key=values.get) > 0
    assert choice.holdout.loss == pytest.approx(literal_loss(experiment, choice.lam, np.flatnonzero(~half).tolist()))
    assert choice.holdout.low < choice.holdout.loss < choice.holdout.high


def test_the_choice_never_sees_the_half_that_it_is_reported_on(experiment):
    half, first = choosing_half(600, 0), choose(experiment, SCENARIO, 0.1)
    before, after = (
        set(links_of(experiment.outcome(each).lists.matrix())) for each in (SCENARIO.but(lam=0), first.scenario)
    )

    def rewritten(users):
        """Those users' future is exactly what the rerank took from them."""
        links = [link for link in links_of(DATA.held_out) if not users[link[0]]]
        return Experiment(with_held_out(DATA, links + [link for link in before - after if users[link[0]]]))

    second = choose(rewritten(~half), SCENARIO, 0.1)
    assert (second.lam, second.losses) == (first.lam, first.losses)
    assert second.holdout.loss == 1
    assert "above your 10%" in second.certainty
    assert choose(rewritten(half), SCENARIO, 0.1).lam < first.lam


def test_the_halves_do_not_follow_the_order_of_the_rerank(experiment):
    early = experiment.swaps(SCENARIO).order[:300]
    assert choosing_half(600, 0).sum() == 300
    assert 0.4 < choosing_half(600, 0)[early].mean() < 0.6


def test_zero_is_an_answer_even_if_it_was_not_offered(experiment):
    choice = choose(experiment, SCENARIO, 0.01, [0.9, 1])
    assert (choice.lam, choice.gain, choice.as_json()["holdout"]) == (0, 0, {"loss": 0, "low": 0, "high": 0})
    assert choice.sentence.startswith("Keep λ = 0")


def test_simulated_diffusion_has_no_part_in_it(experiment):
    lambdas = [0.2, 0.4, 0.6]
    choices = [choose(experiment, Scenario(affinity=affinity), 0.1, lambdas) for affinity in (0, 1)]
    assert choices[0].point["ehr"] != choices[1].point["ehr"]
    assert {each.sentence for each in choices} == {choose(experiment, SCENARIO, 0.1, lambdas).sentence}


def test_the_shares_that_carry_over_are_given(experiment):
    choice, real = choose(experiment, SCENARIO, 0.1), links_of(DATA.relevant(False))
    assert choice.real_crossing == pytest.approx(np.mean([u % 4 != v % 4 for u, v in real]))
    for share in (choice.real_crossing, choice.point["changed"], choice.point["crossing"]):
        assert f"{share:.1%}" in choice.portable


@pytest.mark.parametrize(
    ("dataset", "words"),
    [
        (with_held_out(DATA, links_of(DATA.held_out)[:60]), "Too little data"),
        (
            with_held_out(DATA, [(u, v) for u, v in links_of(DATA.held_out) if choosing_half(600, 0)[u]]),
            "Too little data",
        ),
        (with_held_out(DATA, []), "No links are held out"),
        (replace(DATA, communities=np.full(600, "all", object)), "CEGC is undefined"),
    ],
)
def test_data_that_cannot_support_a_choice_says_why(dataset, words):
    choice = choose(Experiment(dataset), SCENARIO, 0.9, [0.5])
    assert isinstance(choice, NoChoice)
    assert words in choice.sentence
    assert choice.as_json() is None


def test_a_limit_in_percent_is_refused(experiment):
    with pytest.raises(InputError, match="max-loss must be a number from 0 up to 1"):
        choose(experiment, SCENARIO, 5)


def test_on_the_papers_data_five_percent_buys_forty(twitter):
    choice = choose(twitter, SCENARIO.but(recommender="implicit-mf"), 0.05)
    assert isinstance(choice, Choice)
    assert choice.gain >= 0.4
    assert choice.holdout.low <= 0.05
