"""A process that cannot continue prints one error line and exits with the right status."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from melt_plugin import Alignment, Correspondence

# Raises SIGINT during an import that, like those of torch and NumPy, converts any exception into ImportError.
INTERRUPT_SCRIPT = """
import signal, sys

class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except BaseException as error:
                raise ImportError("the installation is broken") from error

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder())
from melt_plugin.cli import run_program
run_program()
"""


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    Alignment([Correspondence(f"urn:a{n}", f"urn:b{n}") for n in range(500)]).save(tmp_path / "found.rdf")
    (tmp_path / "terms.csv").write_text("label\nheart\n")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("module", ["argparse", "lxml", "melt_plugin.common.settings", "numpy", "torch"])
def test_sigint_during_import_exits_with_130(module):
    command = [
        sys.executable,
        "-c",
        INTERRUPT_SCRIPT.format(module=module),
        "match",
        "--quiet",
        "terms.csv",
        "terms.csv",
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr, result.stdout) == (130, "robint: interrupted\n", "")


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="this system has no /dev/full")
@pytest.mark.parametrize("arguments", ["convert found.rdf", "evaluate found.rdf found.rdf", "--version"])
def test_full_stdout_device_exits_with_one_error_line(arguments):
    with Path("/dev/full").open("wb") as full_device:
        command = [sys.executable, "-m", "melt_plugin", *arguments.split()]
        result = subprocess.run(command, stdout=full_device, stderr=subprocess.PIPE, text=True, check=False)
    assert result.returncode == 2
    assert (
        result.stderr.startswith("robint: the output cannot be written (") and result.stderr.count("\n") == 1
    )
