import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Tests neither read nor fill the cache of whoever runs them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WEAKTIE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def real_data():
    """The folder of real networks."""
    if not os.environ.get("WEAKTIE_DATA"):
        pytest.skip("WEAKTIE_DATA does not name the folder of real networks")
    return Path(os.environ["WEAKTIE_DATA"]).resolve()


@pytest.fixture(scope="session")
def twitter(real_data):
    """The paper's network with fixed communities. Its results are kept for the whole test run."""
    import weaktie

    return weaktie.load("twitter-1month", communities=real_data / "twitter-1month" / "communities.tsv")
