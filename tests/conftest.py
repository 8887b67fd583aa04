import pytest
from hypothesis import settings

import lc_core as lc

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """At the front, the browser tests stay with one worker, which spares the other a server and a browser."""
    items.sort(key=lambda item: "browser" not in item.fixturenames)


@pytest.fixture(scope="session")
def causal():
    """A skewed cause, in a sample large enough for a clear verdict."""
    return lc.simulate("skewed", n=1200, seed=3)


@pytest.fixture(scope="module", autouse=True)
def _one_thread(request):
    """The other worker has the other core, so threads would only add a third to the work. A module that is about
    them says so with `pytestmark = pytest.mark.threads`; servers and commands in their own process keep them too."""
    with pytest.MonkeyPatch.context() as patch:
        if not request.node.get_closest_marker("threads"):
            patch.setattr("lc_core.base.parallel._is_in_pool", lambda: True)
        yield


@pytest.fixture(scope="module")
def brief_dda():
    """For the tests of the verdict and of its wording, in which DDA's 500 replicates would take a fifth of the time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lc_core.dda.independence._FEWEST_REPLICATES", 100)
        yield
