"""Accuracy against diversity as λ rises, and what a choice of λ rests on."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from weaktie.analysis.checks import CHECKS, Checks
from weaktie.analysis.choice import Choice
from weaktie.analysis.wording import percent
from weaktie.charts import theme
from weaktie.evaluation.glossary import MEASURES, Measure
from weaktie.scenario import Scenario

SCALE_NAMES = {"global": "global scale", "rank": "paper's scale"}
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star", "hexagon", "triangle-down")
_CURVE = ["recommender", "metric", "scale"]
#: Panels side by side, and the gaps between them as shares of the figure.
_ACROSS, _GAP_ACROSS, _GAP_DOWN = 3, 0.04, 0.2


def abbreviation(measure: Measure) -> str:
    """The measure's name in the papers, if that is an abbreviation."""
    return measure.short if measure.short[1:] != measure.short[1:].lower() else ""


def full_name(measure: Measure) -> str:
    return f"{measure.label} ({measure.short})" if abbreviation(measure) else measure.label


def axis(measure: Measure) -> dict[str, Any]:
    return {"title": {"text": full_name(measure)}, "tickformat": ".2~%" if measure.style.endswith("%") else ""}


def accuracy_keys(table: pd.DataFrame, scenario: Scenario) -> list[str]:
    """The measures of accuracy that the table has values for, the scenario's own first. The score kept stands in."""
    keys = dict.fromkeys([scenario.precision_key, *(key for key in MEASURES if MEASURES[key].family == "accuracy")])
    return [key for key in keys if table[key].notna().any()] or ["kept"]


def poster_keys(table: pd.DataFrame) -> list[str]:
    """The measures of the poster's two figures that the table has values for."""
    return [key for key in ("mc", "cegc", "ccc", "speed", "ehr", "hgc") if table[key].notna().any()]


def _curve(points: pd.DataFrame, accuracy: str, key: str) -> dict[str, Any]:
    """One sweep's mean over seeds, with their standard deviation as error bars."""
    by_lambda = points.dropna(subset=[accuracy, key]).groupby("lambda")[list({accuracy, key})]
    mean, (recommender, metric, scale) = by_lambda.mean(), points[_CURVE].iloc[0]
    values = "<br>".join(
        f"{MEASURES[each].short} %{{{on}:{MEASURES[each].style}}}" for each, on in ((key, "x"), (accuracy, "y"))
    )
    trace = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": mean[key].tolist(),
        "y": mean[accuracy].tolist(),
        "customdata": [[recommender, metric, scale, lam] for lam in mean.index],
        "hovertemplate": f"<b>λ = %{{customdata[3]}}</b> · {theme.plain(recommender, 40)}<br>{values}<extra></extra>",
    }
    if points["seed"].nunique() > 1:
        spread = by_lambda.std().fillna(0)
        for bar, each in (("error_x", key), ("error_y", accuracy)):
            trace[bar] = {"array": spread[each].tolist(), "thickness": 1, "width": 0}
    return trace


def frontier(
    table: pd.DataFrame,
    keys: str | Sequence[str] = "cegc",
    accuracy: str = "precision",
    marked: Scenario | None = None,
    simulated: bool = False,
) -> go.Figure:
    """A panel of accuracy against each measure in `keys`, from a table with a study's columns.

    Colour is the reranked metric, a dotted line the paper's scale, and the marker the recommender. A point's custom
    data is its recommender, metric, scale and λ.
    """
    keys = [keys] if isinstance(keys, str) else list(keys)
    across, down = min(len(keys), _ACROSS), -(-len(keys) // _ACROSS)
    width, height = (1 + _GAP_ACROSS) / across, (1 + _GAP_DOWN) / down
    recommenders, scales = list(table["recommender"].unique()), table["scale"].nunique()
    traces, annotations, layout, named = [], [], {}, set()
    for panel, key in enumerate(keys):
        number, (line, column) = str(panel + 1) if panel else "", divmod(panel, across)
        place = {"xaxis": f"x{number}", "yaxis": f"y{number}"}
        at = {"xref": place["xaxis"], "yref": place["yaxis"]}
        sideways = [column * width, min((column + 1) * width - _GAP_ACROSS, 1)]
        upright = [max(1 - (line + 1) * height + _GAP_DOWN, 0), 1 - line * height]
        layout[f"xaxis{number}"] = axis(MEASURES[key]) | {"domain": sideways, "anchor": place["yaxis"], "nticks": 7}
        layout[f"yaxis{number}"] = axis(MEASURES[accuracy]) | {"domain": upright, "anchor": place["xaxis"]}
        if column:
            layout[f"yaxis{number}"] |= {"title": {"text": ""}, "showticklabels": False, "matches": "y"}
        if simulated and MEASURES[key].family == "diffusion":
            layout[f"xaxis{number}"]["title"]["text"] += "<br>from simulated posts"
        started = set()
        for (recommender, metric, scale), points in table.groupby(_CURVE, sort=False):
            trace, colour = _curve(points, accuracy, key), theme.METRIC_COLOURS.get(metric, theme.MUTED)
            name = f"Reranked for {theme.plain(metric.upper(), 20)}"
            name += f", {SCALE_NAMES.get(scale) or theme.plain(scale, 20)}" if scales > 1 else ""
            symbol = _SYMBOLS[recommenders.index(recommender) % len(_SYMBOLS)]
            dotted = scale == "rank" and scales > 1
            trace |= place | {"name": name, "legendgroup": name, "showlegend": name not in named}
            trace["line"] = {"color": colour, "width": 2, "dash": "dot" if dotted else "solid"}
            trace["marker"] = {"color": colour, "size": 7 if across == 1 else 4, "symbol": symbol + "-open" * dotted}
            traces.append(trace)
            if trace["x"]:
                named.add(name)
            for x, y, (*_, lam) in zip(trace["x"], trace["y"], trace["customdata"], strict=True):
                point = at | {"x": x, "y": y}
                if lam == 0 and recommender not in started and (across == 1 or len(recommenders) > 1):
                    started.add(recommender)
                    words = theme.plain(recommender, 24) + (", λ = 0" if across == 1 else "")
                    annotations.append(point | {"text": words, "showarrow": False, "yshift": 14})
                if marked and (recommender, metric, scale, lam) == (
                    marked.entry.name,
                    marked.metric,
                    marked.scale,
                    marked.lam,
                ):
                    ring = {"size": 18 if across == 1 else 12, "symbol": "circle-open", "line": {"width": 2}}
                    spot = {"type": "scatter", "x": [x], "y": [y], "mode": "markers", "hoverinfo": "skip"}
                    traces.append(spot | place | {"marker": ring | {"color": colour}, "showlegend": False})
                    if across == 1:
                        words = {"text": f"<b>λ = {lam:g}</b>", "showarrow": False, "xanchor": "left"}
                        annotations.append(point | words | {"xshift": 10, "yshift": 14, "font": {"color": colour}})
    tall = 420 if across == 1 else 60 + 240 * down
    return theme.figure(traces, height=tall, annotations=annotations, showlegend=True, dragmode=False, **layout)


def losses(choice: Choice) -> go.Figure:
    """The loss at each λ on the choosing half, the limit, and the chosen λ's interval on the other half."""
    holdout = choice.holdout
    chosen = {
        "type": "scatter",
        "mode": "markers",
        "name": "Other half, with 95% interval",
        "x": [choice.lam],
        "y": [holdout.loss],
        "error_y": {"array": [holdout.high - holdout.loss], "arrayminus": [holdout.loss - holdout.low], "width": 5},
        "marker": {"color": theme.ACCENT, "size": 10},
    }
    tried = {"type": "scatter", "mode": "lines+markers", "name": "Choosing half", "line": {"color": theme.BASELINE}}
    tried |= {"x": list(choice.losses), "y": list(choice.losses.values()), "marker": {"size": 5}}
    hover = {"hovertemplate": "λ = %{x}: %{y:.1%} lost<extra></extra>"}
    across = {"xref": "paper", "y": choice.max_loss}
    # Losses near λ = 1 are many times the limit, and would flatten the part that decides.
    top = min(max(3 * choice.max_loss, 0.03), max(*choice.losses.values(), choice.max_loss))
    low, high = min(holdout.low, *choice.losses.values()), max(top, holdout.high, 0.01)
    margin = (high - low) / 12
    return theme.figure(
        [tried | hover, chosen | hover],
        height=280,
        xaxis={"title": {"text": "λ"}},
        yaxis={"title": {"text": "Precision lost"}, "tickformat": ".1~%", "range": [low - margin, high + margin]},
        shapes=[
            across
            | {
                "type": "line",
                "x0": 0,
                "x1": 1,
                "y0": choice.max_loss,
                "y1": choice.max_loss,
                "line": {"color": theme.MUTED, "dash": "dash", "width": 1},
            }
        ],
        annotations=[across | {"x": 1, "text": "Your limit", "showarrow": False, "yshift": 10, "xanchor": "right"}],
    )


def gains(checks: Checks, metric: str) -> go.Figure:
    """Every case's gain as a dot in its check's row, against the reported gain."""
    cases = [case for case in checks.cases if case.gain is not None]
    colours = {"reported": theme.ACCENT, "control": theme.MUTED}
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": [case.gain for case in cases],
        "y": [CHECKS[case.check] for case in cases],
        "text": [f"{case.case}: {percent(case.gain or 0, signed=True)}" for case in cases],
        "marker": {"size": 12, "opacity": 0.75, "color": [colours.get(case.check, theme.BASELINE) for case in cases]},
        "hovertemplate": "%{text}<extra></extra>",
    }
    line = {"color": theme.ACCENT, "dash": "dot", "width": 1}
    reported = [
        {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "x0": case.gain, "x1": case.gain, "line": line}
        for case in cases[:1]
    ]
    title = {"text": f"Gain in {MEASURES[metric].short} over λ = 0"}
    return theme.figure(
        [dots],
        height=290,
        margin={"l": 10, "r": 10, "t": 10, "b": 10},
        shapes=reported,
        xaxis={"title": title, "tickformat": ".2~%", "rangemode": "tozero"},
        yaxis={
            "categoryorder": "array",
            "categoryarray": [each for each in CHECKS.values() if each in dots["y"]][::-1],
        },
    )
