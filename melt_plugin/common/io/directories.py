"""The platform-specific cache and data directories."""

import os
from pathlib import Path

import platformdirs

_APP_NAME = "robint"


def get_cache_directory() -> Path:
    return _prefer_existing_xdg(
        platformdirs.user_cache_path(_APP_NAME, appauthor=False), "XDG_CACHE_HOME", ".cache"
    )


def get_data_directory() -> Path:
    return _prefer_existing_xdg(
        platformdirs.user_data_path(_APP_NAME, appauthor=False), "XDG_DATA_HOME", ".local/share"
    )


def _prefer_existing_xdg(platform_directory: Path, environment_variable: str, default: str) -> Path:
    """Return the XDG directory if it exists (0.1.0 used it everywhere), else `platform_directory`."""
    xdg_directory = Path(os.environ.get(environment_variable) or Path.home() / default, _APP_NAME)
    return xdg_directory if xdg_directory.is_dir() else platform_directory
