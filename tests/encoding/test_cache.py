import os
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
import torch

import melt_plugin
from melt_plugin.common import cache
from melt_plugin.common.progress import ignore_progress
from melt_plugin.preprocess.encoding.defaults import ENGLISH_MODEL
from melt_plugin.preprocess.encoding.encoder import Encoder, read_encoder
from melt_plugin.preprocess.encoding.model import Model
from melt_plugin.roberta_int.model_loader import load_model
from roberta_int import tiny

CPU = torch.device("cpu")
TEXTS = [f"secret name {n}" for n in range(60)]
EXAMPLES = [Path(__file__).parents[2] / "examples" / name for name in ("library.ttl", "bookshop.ttl")]


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "robint"


def encode_texts(texts, *, cached=True):
    return load_model(ENGLISH_MODEL, CPU, cache=cached)[0].encode(texts, ignore_progress)


def count_rows(directory):
    return (
        sqlite3.connect(directory / "vectors-1.sqlite").execute("SELECT count(*) FROM vectors").fetchone()[0]
    )


def test_cache_preserves_output_and_warm_run_skips_encoding(cache_directory, monkeypatch):
    uncached_xml = melt_plugin.match(*EXAMPLES, cache=False).to_xml()
    assert not cache_directory.exists()
    assert melt_plugin.match(*EXAMPLES).to_xml() == uncached_xml
    monkeypatch.delattr(Encoder, "encode")
    assert melt_plugin.match(*EXAMPLES).to_xml() == uncached_xml


def test_cache_has_owner_only_permissions_and_stores_no_text(cache_directory):
    encode_texts(TEXTS)
    for path in (cache_directory, *cache_directory.iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
    assert not any(b"secret" in path.read_bytes() for path in cache_directory.iterdir())


def test_each_precision_has_separate_cache_entries(cache_directory):
    for dtype in (torch.float32, torch.bfloat16):
        encoder = read_encoder(ENGLISH_MODEL, CPU)
        encoder.backbone.cast_weights(dtype)
        Model(encoder, cache=True).encode(TEXTS[:3], ignore_progress)
    assert count_rows(cache_directory) == 6


def test_cache_evicts_rows_above_size_limit(cache_directory, monkeypatch):
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 40_000)
    for start in range(0, len(TEXTS), 5):
        encode_texts(TEXTS[start : start + 5])
    assert 0 < count_rows(cache_directory) < 40


def test_concurrent_runs_return_same_vectors(cache_directory):
    expected = encode_texts(TEXTS, cached=False)
    with ThreadPoolExecutor(4) as pool:
        for actual in pool.map(encode_texts, [TEXTS] * 4):
            torch.testing.assert_close(actual, expected, atol=2e-3, rtol=0)
    assert count_rows(cache_directory) == len(TEXTS)


def test_writer_killed_mid_transaction_does_not_corrupt_cache(cache_directory):
    expected = encode_texts(TEXTS)
    writer = (
        "import os, sqlite3, sys; store = sqlite3.connect(sys.argv[1]);"
        "store.execute('PRAGMA cache_size = 1');"
        "store.execute('UPDATE vectors SET vector = zeroblob(768)'); os.kill(os.getpid(), 9)"
    )
    assert (
        subprocess.run([sys.executable, "-c", writer, cache_directory / "vectors-1.sqlite"]).returncode == -9
    )
    assert torch.equal(encode_texts(TEXTS), expected)


def corrupt_with_sql(script):
    def corrupt_file(path):
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)

    return corrupt_file


def corrupt_bytes(transform):
    return lambda path: path.write_bytes(transform(path.read_bytes()))


CORRUPTIONS = {
    "another file": corrupt_bytes(lambda _: b"not a database" * 100),
    "truncated": corrupt_bytes(lambda content: content[: len(content) // 2]),
    "a page of zeros": corrupt_bytes(lambda content: content[:8192] + bytes(4096) + content[12288:]),
    "a changed number": corrupt_bytes(lambda content: content[:-100] + b"\x7f\x7f" + content[-98:]),
    "a garbled schema": corrupt_bytes(lambda content: content.replace(b"CREATE TABLE", b"CREATE \xffABLE")),
    "another table": corrupt_with_sql("ALTER TABLE vectors RENAME vector TO other"),
    "short vectors": corrupt_with_sql("UPDATE vectors SET vector = substr(vector, 10) WHERE rowid % 2"),
    "other types": corrupt_with_sql("UPDATE vectors SET vector = 7, day = 'never'"),
    "another key's vector": corrupt_with_sql("UPDATE vectors SET vector = (SELECT min(vector) FROM vectors)"),
}


@pytest.mark.parametrize("corruption", CORRUPTIONS)
def test_corrupt_cache_returns_correct_vectors_and_is_rebuilt(
    corruption, cache_directory, tmp_path, monkeypatch
):
    encoder = read_encoder(str(tiny.write_encoder(tmp_path / "tiny", width=128)), CPU)
    texts = [f"{first} {second}" for first in tiny.ENGLISH for second in tiny.GERMAN]
    expected = Model(encoder, cache=True).encode(texts, ignore_progress)
    CORRUPTIONS[corruption](cache_directory / "vectors-1.sqlite")
    torch.testing.assert_close(
        Model(encoder, cache=True).encode(texts, ignore_progress), expected, atol=1e-3, rtol=0
    )
    monkeypatch.delattr(Encoder, "encode")
    torch.testing.assert_close(
        Model(encoder, cache=True).encode(texts, ignore_progress), expected, atol=1e-3, rtol=0
    )


def test_locked_cache_is_bypassed_and_unchanged(cache_directory, monkeypatch):
    encode_texts(TEXTS[:3])
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, **_: connect(path, timeout=0))
    with closing(connect(cache_directory / "vectors-1.sqlite")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert len(encode_texts(TEXTS[:5])) == 5
    assert count_rows(cache_directory) == 3


def test_modified_model_files_get_separate_cache_entries(cache_directory, tmp_path):
    model = tiny.write_encoder(tmp_path / "tiny")
    old = read_encoder(str(model), CPU)
    os.utime(model / "model.safetensors", (0, 0))
    for encoder in (old, read_encoder(str(model), CPU)):
        Model(encoder, cache=True).encode(["ash"], ignore_progress)
    assert count_rows(cache_directory) == 2
