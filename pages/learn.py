"""A lesson in seven steps. In each, the student predicts, moves one thing, then reads why."""

import streamlit as st

from weaktie.ui import frame
from weaktie.ui.learn import steps

frame.enter()
st.html(f"<style>{frame.asset('learn.css')}</style>")
draw = steps.choose()
draw()
