from pathlib import Path

import pytest

from melt_plugin.common.io import directories


@pytest.mark.parametrize(
    ("kind", "legacy_path"), [("cache", ".cache/robint"), ("data", ".local/share/robint")]
)
def test_platform_directory_is_used_unless_legacy_directory_exists(kind, legacy_path, tmp_path, monkeypatch):
    monkeypatch.delenv(f"XDG_{kind.upper()}_HOME", raising=False)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(directories.platformdirs, f"user_{kind}_path", lambda name, **_: Path("usual", name))
    get_directory = getattr(directories, f"get_{kind}_directory")
    assert get_directory() == Path("usual", "robint")
    (tmp_path / legacy_path).mkdir(parents=True)
    assert get_directory() == tmp_path / legacy_path
