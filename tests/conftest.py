import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # Offscreen, Qt does not find the system's fonts by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", os.environ["SYSTEMROOT"] + "/Fonts")

import pytest
from hypothesis import settings

from tests.support.factories import TEST_CLEANUP
from tests.support.screen import create_offscreen_platform
from vigilance_desktop.packs.built_in import load_built_in_content

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def data_home(tmp_path, monkeypatch):
    """No test ever sees the real user's campaigns, or their trash."""
    monkeypatch.setenv("VIGILANCE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    (tmp_path / "data").mkdir()
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def close_campaigns():
    with TEST_CLEANUP:
        yield


@pytest.fixture(scope="session")
def content():
    return load_built_in_content()


@pytest.fixture(scope="session")
def qapp_args():
    if os.environ["QT_QPA_PLATFORM"] != "offscreen":
        return ["tests", "-style", "Fusion"]
    return ["tests", "-style", "Fusion", "-platform", create_offscreen_platform(1920, 1080)]
