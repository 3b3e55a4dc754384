import pytest

import weaktie.recommenders.neural  # noqa: F401 (quietens the backend before it loads)

pytest.importorskip("keras")
