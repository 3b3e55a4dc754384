"""The dashboard: `streamlit run app.py`."""

from weaktie.ui import frame

frame.navigate()
