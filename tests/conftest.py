"""Fixtures shared by several test directories."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def benchmarks() -> Path:
    """The directory of the public benchmark data, which is outside the repository."""
    directory = Path(os.environ.get("ROBINT_BENCHMARKS", Path(__file__).parents[2] / "shared" / "benchmarks"))
    if not directory.is_dir():
        pytest.skip(f"no benchmark data at {directory}; set ROBINT_BENCHMARKS")
    return directory


@pytest.fixture(scope="session", autouse=True)
def isolated_cache(tmp_path_factory):
    """Point `XDG_CACHE_HOME` at a temporary directory, and pin `HF_HOME` so that downloaded models are
    reused.
    """
    from huggingface_hub.constants import HF_HOME

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", HF_HOME)
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield
