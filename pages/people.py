"""What the rerank does to one person, and who gains and who pays."""

from weaktie.ui import controls, frame
from weaktie.ui.people import everyone, one
from weaktie.ui.view import current

frame.enter()
controls.bar()

view = current()
view.prepare()

one.show(view)
everyone.show(view)
