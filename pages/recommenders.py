"""Every recommender on the current data, side by side."""

from weaktie.ui import controls, frame
from weaktie.ui.recommenders import running
from weaktie.ui.text import section
from weaktie.ui.view import current

frame.enter()
controls.bar(recommender=False, metric=False, lam=False)

view = current()
view.partition()

section("Which recommender?", "Each one's own lists, before any rerank. Higher is better, and a bluer cell is higher.")
running.comparison(view)
