import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
SHARED_DATA = Path(os.environ.get("BPMN_TEST_DATA", ROOT.parent / "shared" / "data"))
SETTING_PREFIXES = ("BPMN_STUDIO_", "OPENAI_", "AZURE_OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "OLLAMA_", "LANG")


def pytest_configure():
    """No test, and no process that a test starts, sees a real key or the user's settings."""
    for name in [name for name in os.environ if name.startswith(SETTING_PREFIXES) and name != "LANG"]:
        del os.environ[name]


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A data folder of the test's own, and a working folder with no `.env` in it."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("BPMN_STUDIO_HOME", str(folder))
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))
    return folder


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public data sets are not here: set BPMN_TEST_DATA to their folder")
    return SHARED_DATA
