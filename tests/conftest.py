import os

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.servers"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call():
    """A worker is used again only in the same environment, and a new one for each test would take minutes in all."""
    os.environ.pop("PYTEST_CURRENT_TEST", None)


pytest_fixture_setup = pytest_pyfunc_call


@pytest.fixture(scope="session", autouse=True)
def _isolated_from_the_user(tmp_path_factory):
    """No test reads the developer's vocabulary, store or keys."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("MATHKB_", "NEO4J_", "OPENAI_")) and not name.startswith("MATHKB_TEST_"):
                patch.delenv(name)
        patch.setenv("MATHKB_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("MATHKB_PROGRESS_SECONDS", "0")  # or a busy machine would add lines to standard error
        yield


@pytest.fixture
def kb(db):
    """An empty knowledge base, on each server in turn."""
    from mathkb import KnowledgeBase

    with KnowledgeBase(db) as opened:
        yield opened


@pytest.fixture
def spring(kb, tmp_path):
    """The path of one ingested paper, whose predicted edges are the chain 2 → 3 → 4 → 5 → 6."""
    from tests.papers import write

    path = write(tmp_path / "spring.html")
    assert kb.ingest(path, extractor="brute-force").added == ["spring"]
    return path
