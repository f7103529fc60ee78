"""The default's F1 on the quick benchmark sets. Each floor is .005 below the figure of release 0.2.0."""

import tarfile
from pathlib import Path

import pytest

from melt_plugin import Settings
from melt_plugin.cli.suite import read_tracks

TRACK_LISTS = Path(__file__).parents[1] / "benchmarks"
OAEI_FLOORS = {
    "anatomy": 0.937,
    "largebio": 0.936,
    "conference": 0.723,
    "commonkg": 0.963,
    "restaurants": 0.991,
    "spimbench": 0.992,
    "doremus": 0.963,
}
FIELD_FLOORS = {"xao-zfa": 0.949, "dbpedia-schema": 0.797, "abt-buy": 0.970, "dblp-acm": 0.988}


@pytest.fixture(scope="module")
def field_directory(benchmarks, tmp_path_factory):
    path, directory = benchmarks.parent / "field" / "sets.tar.xz", tmp_path_factory.mktemp("field")
    if not path.exists():
        pytest.skip(f"no field data at {path}")
    with tarfile.open(path) as archive:
        members = [member for member in archive if FIELD_FLOORS.keys() & Path(member.name).parts]
        archive.extractall(directory, members, filter="data")
    return directory


def compute_f1(list_name, track_name):
    (track,) = (track for track in read_tracks(TRACK_LISTS / list_name) if track.name == track_name)
    return track.run_all_cases(Settings()).evaluation.f1


@pytest.mark.parametrize(("name", "floor"), OAEI_FLOORS.items())
def test_default_reaches_floor_on_oaei_track(benchmarks, monkeypatch, name, floor):
    monkeypatch.setenv("ROBINT_BENCHMARKS", str(benchmarks))
    assert compute_f1("tracks.toml", name) >= floor


@pytest.mark.parametrize(("name", "floor"), FIELD_FLOORS.items())
def test_default_reaches_floor_on_field_set(field_directory, monkeypatch, name, floor):
    monkeypatch.setenv("ROBINT_BENCHMARKS", str(field_directory))
    assert compute_f1("field.toml", name) >= floor
