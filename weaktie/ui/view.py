"""A visitor's data and scenario, and the way that pages compute from them without holding anyone up."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import streamlit as st

from weaktie.dataset import Dataset
from weaktie.errors import InputError
from weaktie.experiment import Experiment, Outcome
from weaktie.naming import community_names
from weaktie.network import Partition
from weaktie.progress import duration
from weaktie.recommenders import Request
from weaktie.scenario import Scenario
from weaktie.ui import address, sources, waiting
from weaktie.ui.hosting import host
from weaktie.ui.jobs import Lane
from weaktie.ui.text import literal

T = TypeVar("T")

#: Recommenders that take more seconds than these wait their turn, and wait for a click.
QUEUED, CONFIRMED = 5, 45
#: Links above which Louvain, which runs in Python and so slows every visitor, waits its turn.
QUEUED_LOUVAIN = 50_000


@dataclass(frozen=True)
class View:
    """Methods that take a scenario use the visitor's own by default. Those that compute may stop the page to ask."""

    experiment: Experiment
    scenario: Scenario
    identity: object

    @property
    def dataset(self) -> Dataset:
        return self.experiment.dataset

    def key(self, *parts: Hashable) -> Hashable:
        """A job's key. Visitors share jobs on samples, and never on uploads."""
        return self.identity, *parts

    def remember(self, label: str, key: Hashable, compute: Callable[[], T]) -> T:
        """`Experiment.remember`, with progress."""
        return waiting.wait(label, self.key(key), lambda: self.experiment.remember(key, compute))

    def partition(self, scenario: Scenario | None = None) -> Partition:
        chosen = scenario or self.scenario
        key = "partition", self.experiment.partition_key(chosen)
        slow = chosen.detector == "louvain" and self.dataset.network.link_count > QUEUED_LOUVAIN
        lane: Lane = "queue" if slow and not self.experiment.remembers(key) else "now"
        return waiting.wait("Finding communities", self.key(key), lambda: self.experiment.partition(chosen), lane)

    def _renamed(self) -> dict[int, str]:
        key = self.dataset.fingerprint, self.experiment.partition_key(self.scenario)
        return st.session_state.setdefault("names", {}).setdefault(key, {})

    def names(self) -> list[str]:
        """Each community's name, with the visitor's own edits. They are plain text."""
        partition, key = self.partition(), ("names", self.experiment.partition_key(self.scenario))
        given = self.remember("Naming communities", key, lambda: community_names(self.dataset, partition))
        renamed = self._renamed()
        return [renamed.get(number) or name for number, name in enumerate(given)]

    def rename(self, names: Mapping[int, str]) -> None:
        """Rename communities, by number, for this visitor. An empty name brings the default back."""
        self._renamed().update({number: name.strip() for number, name in names.items()})

    def _request(self, scenario: Scenario) -> Request:
        partition = self.experiment.partition(scenario) if "communities" in scenario.entry.needs else None
        follow_backs = self.experiment.follow_backs(scenario)
        return Request(self.dataset, scenario.depth, scenario.k, follow_backs, scenario.seed, partition)

    def _must_train(self, scenario: Scenario) -> bool:
        if "neural" not in scenario.entry.needs or self.experiment.remembers(self.experiment.ranking_key(scenario)):
            return False
        from weaktie.recommenders.second_paper import is_trained

        return not is_trained(scenario.entry, self._request(scenario), dict(scenario.params))

    def _must_download(self, scenario: Scenario) -> bool:
        from weaktie.recommenders.second_paper import needs_download

        return needs_download(scenario.entry, self._request(scenario), dict(scenario.params))

    def obstacle(self, scenario: Scenario) -> str | None:
        """Why the scenario's recommender cannot run on this data and this server, or None if it can."""
        if obstacle := scenario.entry.obstacle(self.dataset):
            return obstacle
        if not host().training and self._must_train(scenario):
            return (
                f"{scenario.entry.label} has not been trained with these settings, and training is off on this server."
            )
        return None

    def seconds(self, scenario: Scenario) -> float:
        """Roughly how long the scenario's recommender still needs."""
        estimate, network = scenario.entry.seconds, self.dataset.network
        if estimate is None or self.experiment.has_ranking(scenario):
            return 0
        if "neural" in scenario.entry.needs and not self._must_train(scenario):
            return 0
        usual = {option.key: option.default for option in scenario.entry.parameters}.get("epochs", 1)
        return estimate(network.size, network.link_count) * dict(scenario.params).get("epochs", usual) / usual

    def prepare(self, scenario: Scenario | None = None) -> None:
        """Run the scenario's recommender, if that is still to do. The page stops here if it cannot, or must ask."""
        chosen, area = scenario or self.scenario, st.empty()
        self.partition(chosen)
        if not self.experiment.remembers(self.experiment.ranking_key(chosen)):
            with area.container():
                self._rank(chosen)
            area.empty()

    def _rank(self, scenario: Scenario) -> None:
        if obstacle := self.obstacle(scenario):
            st.info(literal(obstacle))
            st.stop()
        key, label = self.key(self.experiment.ranking_key(scenario)), scenario.entry.label
        seconds, trains = self.seconds(scenario), self._must_train(scenario)
        time = f"It takes about {duration(seconds)}, once."
        if "neural" in scenario.entry.needs and self._must_download(scenario):
            ask = f"{label} reads posts with a small text model, which must be downloaded first. {time}"
            if not waiting.confirm("text model", ask, "Download and start"):
                self._offer_no_text(scenario)
        elif seconds > CONFIRMED and not waiting.confirm(key, f"{label} has not run on this data yet. {time}", "Start"):
            st.stop()
        queued = trains or seconds > QUEUED
        words = f"Running {label}" + (f" (about {duration(seconds)})" if seconds > QUEUED else "")
        try:
            waiting.wait(words, key, lambda: self.experiment.ranking(scenario), "queue" if queued else "now", "ranking")
        except InputError as error:
            from weaktie.recommenders.text import TextModelUnavailable

            if not isinstance(error, TextModelUnavailable):
                raise
            waiting.withdraw("text model")
            st.warning(literal(error))
            self._offer_no_text(scenario)

    def _offer_no_text(self, scenario: Scenario) -> None:
        if any(option.key == "text" for option in scenario.entry.parameters):
            key = "param" if scenario.recommender == self.scenario.recommender else "left-param"
            st.button(
                "Run without text", on_click=address.change, args=({key: dict(scenario.params) | {"text": False}},)
            )
        st.stop()

    def outcome(self, scenario: Scenario | None = None, slot: str = "Reranking") -> Outcome:
        """The scenario's outcome. Give each one on a page its own `slot`, which is also shown as its progress."""
        chosen = scenario or self.scenario
        self.prepare(chosen)
        return waiting.wait(
            slot, self.key(self.experiment.outcome_key(chosen)), lambda: self.experiment.outcome(chosen)
        )


def current() -> View:
    """The visitor's view, loading their data if need be."""
    source = sources.source()
    return View(source.experiment, address.scenario(), source.identity)


def ready() -> View | None:
    """The visitor's view, if their data is already loaded."""
    source = sources.loaded()
    return View(source.experiment, address.scenario(), source.identity) if source else None
