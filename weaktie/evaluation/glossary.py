"""The name and plain meaning of every measure, for tables, charts and help."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Measure:
    key: str
    #: The name in the papers, for narrow columns.
    short: str
    #: The name in plain words.
    label: str
    explanation: str
    family: Literal["accuracy", "structure", "lists", "diffusion"]
    style: str = ".4f"

    def show(self, value: float | None) -> str:
        return "undefined" if value is None else format(value, self.style)


_HELD_OUT, _ALL = "Averaged over users with a held-out link.", "Averaged over all users, as on the poster."
_PRECISION = "The share of a user's k slots that name someone they really went on to link to. "
_RECALL = "The share of a user's held-out links that their list names. "

# fmt: off
MEASURES = {measure.key: measure for measure in (
    Measure("precision", "Precision", "Precision", _PRECISION + _HELD_OUT, "accuracy"),
    Measure("recall", "Recall", "Recall", _RECALL + _HELD_OUT, "accuracy"),
    Measure("ndcg", "nDCG", "Ranking quality",
            "Normalised discounted cumulative gain: hits count more near the top, and 1 is a perfect list. "
            + _HELD_OUT, "accuracy"),
    Measure("precision_all", "Precision, all users", "Precision over all users", _PRECISION + _ALL, "accuracy"),
    Measure("recall_all", "Recall, all users", "Recall over all users", _RECALL + _ALL, "accuracy"),
    Measure("kept", "Score kept", "Score kept",
            "The share of the recommender's own score that the lists keep. It stands in for accuracy when no links "
            "are held out.", "accuracy", ".1%"),
    Measure("mc", "MC", "Mixing of communities",
            "Modularity complement: 0 if every link stays inside its community, 0.5 if links ignore communities.",
            "structure"),
    Measure("cegc", "CEGC", "Evenness of bridges",
            "Community edge Gini complement: higher when links are spread evenly over all pairs of communities, "
            "instead of staying inside them or joining the same few.", "structure"),
    Measure("ccc", "CCC", "Open triangles",
            "Clustering coefficient complement: the share of two-step paths u→v→w with no direct link u→w.",
            "structure"),
    Measure("ccc_cyclic", "Cyclic CCC", "Open cycles",
            "The share of two-step paths u→v→w with no link back w→u. The poster's table reports this one.",
            "structure"),
    Measure("novelty", "Novelty", "Novelty",
            "How far recommended people are from a user's contacts, judged by the communities that each interacts "
            "with. From 0 to √2.", "lists", ".3f"),
    Measure("diversity", "Diversity", "Variety in a list",
            "How far the people in one list are from each other, judged by the communities that each interacts with. "
            "From 0 to √2.", "lists", ".3f"),
    Measure("crossing", "Bridges", "Links that cross communities",
            "The share of recommended links that join two different communities.", "lists", ".1%"),
    Measure("changed", "Slots changed", "Slots changed",
            "The share of recommendations that the rerank replaced.", "lists", ".1%"),
    Measure("speed", "Speed", "Posts delivered",
            "How many times a post has reached someone for the first time.", "diffusion", ",.0f"),
    Measure("ehr", "EHR", "New hashtags received",
            "External hashtag rate: the share of received hashtags that the receiver has not used themselves.",
            "diffusion"),
    Measure("hgc", "HGC", "Evenness of hashtags",
            "Hashtag Gini complement: 1 if every hashtag reaches equally many people, near 0 if a few dominate.",
            "diffusion"),
)}
# fmt: on

CAVEAT = (
    "Structural diversity is not reduced polarisation, and held-out links show what people did without the recommender."
)
