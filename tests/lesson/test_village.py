import networkx as nx
import pytest

from weaktie.lesson.village import (
    CLUBS,
    FRIENDSHIPS,
    NAMES,
    SCENARIO,
    SEATS,
    common_friends,
    friendships,
    measures_with,
    village,
    written,
)


def test_friendships_survive_an_address_and_ignore_nonsense():
    assert friendships(written(FRIENDSHIPS)) == FRIENDSHIPS
    assert friendships("Oz-Ada Ada-Oz Ada-Ada Ada-Zed - Ada-Ben-Cal") == ((0, 14),)


def test_the_clubs_are_the_communities_in_their_order():
    partition = village().partition(SCENARIO)
    assert partition.names == CLUBS
    assert list(partition.labels) == [user // SEATS for user in range(len(NAMES))]


def test_the_village_agrees_with_networkx():
    graph = nx.Graph(FRIENDSHIPS)
    assert measures_with(FRIENDSHIPS)["ccc"] == pytest.approx(1 - nx.transitivity(graph))
    assert common_friends(2, 4) == sorted(nx.common_neighbors(graph, 2, 4))
