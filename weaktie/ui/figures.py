"""Showing a chart."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

_CONFIG = {"displayModeBar": False, "showTips": False}


def show(figure: go.Figure, table: pd.DataFrame | Callable[[], pd.DataFrame], name: str, **options: Any) -> Any:
    """Draw `figure` with a download of its table as NAME.csv, and return what `st.plotly_chart(**options)` does.

    `name` must be unique on the page. A table given as a function is made only when someone asks for it.
    """

    def content() -> bytes:
        from weaktie.export import csv_bytes

        return csv_bytes(table() if callable(table) else table)

    with st.container(key=f"chart-{name}", gap=None):
        options.setdefault("alt", name.replace("-", " ").capitalize())
        event = st.plotly_chart(figure, key=f"figure-{name}", config=_CONFIG, **options)
        button = {"type": "tertiary", "icon": ":material/download:", "on_click": "ignore"}
        st.download_button("Table", content, f"{name}.csv", "text/csv", key=f"table-{name}", **button)
    return event
