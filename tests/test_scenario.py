import pytest

from weaktie.errors import InputError
from weaktie.scenario import Scenario, with_preset


def test_text_and_values_give_the_same_scenario():
    typed = Scenario.from_keys(
        {"recommender": "SALSA", "lambda": "0.5", "k": "5", "param": ["alpha=0.5"], "fold": "no"}
    )
    assert typed == Scenario("salsa", {"alpha": 0.5}, k=5, lam=0.5, fold=False)
    assert Scenario.from_keys(typed.to_keys()) == typed
    assert Scenario("salsa", {"alpha": 0.99}) == Scenario("salsa")
    assert typed.but(recommender="knn").params == ()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"lambda": "1.5"}, "lambda must be a number from 0 up to 1"),
        ({"lambda": "nan"}, "lambda must be a number"),
        ({"k": "2.5"}, "k must be a whole number"),
        ({"k": 50, "depth": 20}, "must be at least k"),
        ({"metric": "gini"}, "one of mc, cegc, ccc"),
        ({"recommender": "magic"}, "no recommender called 'magic'"),
        ({"param": ["beta"]}, "NAME=VALUE"),
        ({"param": ["beta=2"]}, "knn has no parameter 'beta'"),
        ({"preset": "slides"}, "preset must be one of poster"),
    ],
)
def test_mistakes_are_named(keys, message):
    with pytest.raises(InputError, match=message):
        Scenario.from_keys(with_preset(keys))


def test_poster_preset_gives_way_to_explicit_choices():
    poster = Scenario.from_keys(with_preset({"preset": "poster"}))
    assert (poster.detector, poster.fold, poster.scale, poster.average) == ("louvain", False, "rank", "all")
    assert (poster.recommender, dict(poster.params)) == ("implicit-mf", {"factors": 260, "regularization": 150})
    own = Scenario.from_keys(with_preset({"preset": "poster", "recommender": "salsa", "communities": "c.tsv"}))
    assert (own.recommender, own.params, own.detector, own.scale) == ("salsa", (), None, "rank")
