"""Recommenders side by side."""

import pandas as pd
import plotly.graph_objects as go

from weaktie.analysis.compare import GLOSSARY
from weaktie.analysis.poster import ORIGINAL
from weaktie.charts import theme
from weaktie.charts.frontier import axis

#: A label's place, and the box that it then takes around its point, in label widths and heights.
_PLACES = {
    "top center": (-0.5, 0.3),
    "bottom center": (-0.5, -1.3),
    "middle right": (0.05, -0.5),
    "middle left": (-1.05, -0.5),
    "top right": (0, 0.3),
    "bottom right": (0, -1.3),
    "top left": (-1, 0.3),
    "bottom left": (-1, -1.3),
}
#: A character's width and a line's height, as shares of the plot.
_CHARACTER, _LINE = 0.0055, 0.045


def unbeaten(table: pd.DataFrame, accuracy: str, key: str) -> pd.Series:
    """Marks the rows that no other row beats in one measure while matching in the other."""
    x, y = table[accuracy].to_numpy(), table[key].to_numpy()
    beaten = (x >= x[:, None]) & (y >= y[:, None]) & ((x > x[:, None]) | (y > y[:, None]))
    return pd.Series(~beaten.any(axis=1), table.index)


def _label_places(x: pd.Series, y: pd.Series, labels: list[str]) -> list[str]:
    """For each point in turn, the place where its label covers least of the points and the labels so far."""
    points = list(zip(*((each - each.min()) / (each.max() - each.min() or 1) for each in (x, y)), strict=True))
    taken, places = [(a - 0.008, b - 0.02, a + 0.008, b + 0.02) for a, b in points], []
    for (a, b), label in zip(points, labels, strict=True):
        width = _CHARACTER * len(label)
        boxes = {
            place: (a + left * width, b + low * _LINE, a + (left + 1) * width, b + (low + 1) * _LINE)
            for place, (left, low) in _PLACES.items()
        }
        covered = {place: round(sum(_overlap(box, other) for other in taken), 4) for place, box in boxes.items()}
        places.append(min(covered, key=covered.__getitem__))
        taken.append(boxes[places[-1]])
    return places


def _overlap(one: tuple[float, ...], other: tuple[float, ...]) -> float:
    wide, high = (min(one[at + 2], other[at + 2]) - max(one[at], other[at]) for at in (0, 1))
    return max(wide, 0) * max(high, 0)


def scatter(table: pd.DataFrame, key: str = "cegc", accuracy: str = "precision") -> go.Figure:
    """Each recommender's accuracy against a measure of diversity, from `comparison_table`."""
    points = table[table["recommender"] != ORIGINAL].dropna(subset=[accuracy, key])
    labels, best = list(points["label"]), unbeaten(points, accuracy, key)
    x, y = GLOSSARY[key], GLOSSARY[accuracy]
    dots = {
        "type": "scatter",
        "mode": "markers+text",
        "x": points[key].tolist(),
        "y": points[accuracy].tolist(),
        "text": [theme.plain(label, 40) for label in labels],
        "textposition": _label_places(points[key], points[accuracy], labels),
        "marker": {"size": 11, "color": [theme.BASELINE if each else theme.MUTED for each in best]},
        "hovertemplate": f"<b>%{{text}}</b><br>{x.short} %{{x:{x.style}}}<br>{y.short} %{{y:{y.style}}}<extra></extra>",
        "cliponaxis": False,
        "showlegend": False,
    }
    edge = points[best].sort_values(accuracy)
    front = {"type": "scatter", "mode": "lines", "x": edge[key].tolist(), "y": edge[accuracy].tolist()}
    front |= {
        "name": "Beaten by none in both",
        "line": {"color": theme.faded(theme.BASELINE, 0.4)},
        "hoverinfo": "skip",
    }
    traces, top = [front, dots], max(points[accuracy], default=0) or 1
    span = [-0.1 * top, 1.15 * top]
    for level in table.loc[table["recommender"] == ORIGINAL, key].dropna():
        line = {"type": "scatter", "mode": "lines", "x": [level] * 2, "y": span, "name": "Original network"}
        traces.insert(0, line | {"line": {"color": theme.MUTED, "dash": "dash", "width": 1}, "hoverinfo": "skip"})
    return theme.figure(traces, height=520, showlegend=True, xaxis=axis(x), yaxis=axis(y) | {"range": span})
