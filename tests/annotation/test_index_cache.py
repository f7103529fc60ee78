import os
import sqlite3
import stat
from contextlib import closing

import pytest

from melt_plugin import annotate
from melt_plugin.annotation import index_cache, stages
from melt_plugin.common import cache

TERMS = ["Other asthma", "anaemia", "white plague"]


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "robint"


@pytest.fixture
def loaded_paths(monkeypatch):
    """The paths passed to `load_graph`, in call order."""
    paths, original_load = [], stages.load_graph
    monkeypatch.setattr(
        stages, "load_graph", lambda path, **options: paths.append(path) or original_load(path, **options)
    )
    return paths


def format_obo_term(name):
    return f"[Term]\nid: X:1\nname: {name}\n"


def test_cached_index_avoids_loading_ontology_and_gives_same_result(
    cache_directory, loaded_paths, disease_ontology, write_file
):
    expected = annotate(TERMS, disease_ontology, cache=False)
    assert not cache_directory.exists()
    annotate(["acne"], disease_ontology)
    assert annotate(TERMS, write_file("copy", disease_ontology.read_text(encoding="utf-8"))) == expected
    assert len(loaded_paths) == 2
    annotate(TERMS, disease_ontology, cache=False)
    assert len(loaded_paths) == 3


def test_modified_ontology_is_reindexed_despite_same_mtime_and_size(cache_directory, write_file):
    ontology = write_file("pets.obo", format_obo_term("cat"))
    before = ontology.stat()
    annotate(["pet"], ontology)
    os.utime(write_file("pets.obo", format_obo_term("dog")), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert annotate(["pet"], ontology)[0].target_label == "dog"


def test_modified_import_is_reindexed(cache_directory, write_file):
    entry = '<uri name="http://pets.example/part" uri="part.obo"/>'
    write_file(
        "catalog-v001.xml", f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{entry}</catalog>'
    )
    ontology = write_file(
        "pets.obo", "format-version: 1.4\nontology: pets\nimport: http://pets.example/part\n"
    )
    for name in ("cat", "ferret"):
        write_file("part.obo", format_obo_term(name))
        assert annotate(["pet"], ontology)[0].target_label == name


def test_ontology_modified_during_loading_is_not_cached(cache_directory, write_file, monkeypatch):
    ontology, original_load = write_file("pets.obo", format_obo_term("cat")), stages.load_graph
    with monkeypatch.context() as patch:
        patch.setattr(
            stages,
            "load_graph",
            lambda _, **options: original_load(write_file("pets.obo", format_obo_term("dog")), **options),
        )
        annotate(["pet"], ontology)
    assert annotate(["pet"], write_file("pets.obo", format_obo_term("cat")))[0].target_label == "cat"


def test_index_cache_is_readable_only_by_owner(cache_directory, disease_ontology):
    annotate(TERMS, disease_ontology)
    assert stat.S_IMODE(cache_directory.stat().st_mode) == 0o700
    assert {stat.S_IMODE(path.stat().st_mode) for path in cache_directory.iterdir()} == {0o600}


def test_index_from_other_version_is_ignored(cache_directory, loaded_paths, disease_ontology, monkeypatch):
    annotate(TERMS, disease_ontology)
    monkeypatch.setattr(index_cache, "_hash_package", lambda: "another release")
    annotate(TERMS, disease_ontology)
    assert len(loaded_paths) == 2


@pytest.mark.parametrize(
    "corrupt",
    [lambda value: b"", lambda value: value[:-9], lambda value: value.replace(b"asthma", b"eczema")],
)
def test_corrupt_index_is_rebuilt(cache_directory, loaded_paths, disease_ontology, corrupt):
    expected = annotate(TERMS, disease_ontology)
    with closing(sqlite3.connect(cache_directory / "vectors-1.sqlite", autocommit=True)) as connection:
        connection.create_function("corrupt", 1, corrupt)
        connection.execute("UPDATE vectors SET vector = corrupt(vector)")
    assert annotate(TERMS, disease_ontology) == annotate(TERMS, disease_ontology) == expected
    assert len(loaded_paths) == 2


def test_index_above_cache_size_is_evicted(cache_directory, loaded_paths, disease_ontology, monkeypatch):
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 1000)
    assert annotate(TERMS, disease_ontology) == annotate(TERMS, disease_ontology)
    assert len(loaded_paths) == 2


def test_annotation_succeeds_when_cache_cannot_be_created(cache_directory, disease_ontology):
    cache_directory.parent.mkdir()
    cache_directory.touch()
    assert annotate(TERMS, disease_ontology) == annotate(TERMS, disease_ontology, cache=False)
