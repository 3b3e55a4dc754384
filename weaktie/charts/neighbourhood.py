"""One user's contacts and recommendations, drawn with pyvis."""

from typing import Any

import numpy as np

from weaktie.analysis.person import Person, contacts, status
from weaktie.analysis.wording import counted
from weaktie.charts import theme
from weaktie.dataset import Dataset
from weaktie.network import Ints, Partition

MOST_CONTACTS = 24
LONGEST_LABEL = 22

# pyvis's own page asks a CDN for Bootstrap, and shows a tooltip as HTML if it contains "href". This one does neither,
# and its policy lets nothing load.
_PAGE = """<!doctype html><html><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<style>body { margin: 0 } #network { height: 100vh } div:focus { outline: none }
</style><script>{% include "lib/vis-9.1.2/vis-network.min.js" %}</script></head><body><div id="network"></div><script>
const data = {nodes: {{ nodes|tojson }}, edges: {{ edges|tojson }}};
const network = window.network = new vis.Network(document.getElementById("network"), data, {{ options }});
// A little smaller than fit() makes it, which leaves out names that stand above their dots.
const fit = () => { network.fit(); network.moveTo({position: {x: 0, y: 0}, scale: 0.95 * network.getScale()}); };
network.on("resize", fit);
network.once("afterDrawing", fit);
</script></body></html>"""

_STYLES = {
    "kept": ("Recommended on both sides", {"color": theme.BASELINE, "width": 1.5}),
    "added": ("Brought in by the rerank", {"color": theme.ACCENT, "width": 3.5}),
    "dropped": ("Dropped by the rerank", {"color": theme.MUTED, "width": 2, "dashes": [6, 6]}),
}


def shown_contacts(dataset: Dataset, person: Person) -> Ints:
    """Up to `MOST_CONTACTS` of the person's contacts: those linked with most of the people recommended."""
    own = contacts(dataset.network, person.number)
    shared = dataset.network.undirected[person.candidates["number"].to_numpy()][:, own].sum(axis=0)
    return own[np.argsort(-shared, kind="stable")[:MOST_CONTACTS]]


def _ring(users: Ints, labels: Ints, width: float, height: float, turn: float) -> dict[int, dict[str, float]]:
    """Places on an ellipse, with each community's members together."""
    ordered = users[np.argsort(labels[users], kind="stable")].tolist()
    angles = 2 * np.pi * (np.arange(len(ordered)) + turn) / max(len(ordered), 1)
    spots = zip(ordered, (width * np.sin(angles)).tolist(), (-height * np.cos(angles)).tolist(), strict=True)
    return {user: {"x": x, "y": y} for user, x, y in spots}


def neighbourhood(dataset: Dataset, partition: Partition, names: list[str], person: Person, dark: bool = False) -> str:
    """A page with the person in the middle, their contacts around them, and their recommendations outside those."""
    from jinja2 import ChoiceLoader, DictLoader
    from pyvis.network import Network

    drawing = Network(directed=True)
    drawing.templateEnv.loader = ChoiceLoader([DictLoader({drawing.path: _PAGE}), drawing.templateEnv.loader])
    drawing.options = {"physics": {"enabled": False}, "edges": {"smooth": False}, "interaction": {"tooltipDelay": 80}}
    drawing.options["interaction"] |= {"hover": True, "zoomView": False}
    ink, paper = ("#E6E8EC", "#12161D") if dark else ("#262B33", "#FDFCFA")

    def add(user: int, role: str, size: int, place: dict[str, float], named: bool = True) -> None:
        label, community = str(dataset.users["label"].iloc[user]), int(partition.labels[user])
        short = label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…"
        look: dict[str, Any] = {"size": size, "color": theme.community_colour(community, partition.other)}
        look["font"] = {"color": ink, "size": 16, "face": "sans-serif", "strokeWidth": 4, "strokeColor": paper}
        if place["y"] < -80:  # above the dot, where its arrow does not cross the name
            look["font"]["vadjust"] = -2 * size - 32
        title = f"{label}\n{names[community]}\n{role}"
        drawing.add_node(user, short if named else " ", title=title, **look, **place)

    add(person.number, "The person in view", 17, {"x": 0, "y": 0})
    near, offered = shown_contacts(dataset, person), person.candidates["number"].to_numpy()
    near = np.setdiff1d(near, offered)  # a follow-back is both
    faint = {"color": theme.faded(theme.MUTED, 0.28), "highlight": theme.MUTED, "hover": theme.MUTED}
    for user, place in _ring(near, partition.labels, 165, 115, 0).items():
        add(user, "Already a contact", 7, place, named=False)
        drawing.add_edge(person.number, user, color=faint, arrows="")
    places = _ring(offered, partition.labels, 310, 225, 0.5)
    for candidate in person.candidates.itertuples():
        role, style = _STYLES[status(candidate.before, candidate.after)]
        user = int(candidate.number)
        add(user, f"{role}\nRank {candidate.rank}, {counted(candidate.mutual, 'mutual contact')}", 12, places[user])
        drawing.add_edge(person.number, user, arrows={"to": {"enabled": True, "scaleFactor": 0.6}}, **style)
        for contact in np.intersect1d(contacts(dataset.network, user), near).tolist():
            drawing.add_edge(contact, user, color=faint | {"color": theme.faded(theme.MUTED, 0.16)}, arrows="")
    return drawing.generate_html()
