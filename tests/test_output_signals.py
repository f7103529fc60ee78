"""A signal that ends the process while it writes leaves the earlier file and nothing else."""

import signal
import subprocess
import sys

import pytest

PROGRAM = """
import signal, sys
from melt_plugin.common.io.output import write_output

def iter_chunks():
    yield b"new"
    signal.raise_signal(int(sys.argv[2]))

signal.signal(int(sys.argv[2]), signal.SIG_DFL)
write_output(sys.argv[1], iter_chunks())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_terminating_signal_removes_the_temporary_file(name, tmp_path):
    (path := tmp_path / "result.tsv").write_bytes(b"old")
    signal_number = int(getattr(signal, name))
    process = subprocess.run([sys.executable, "-c", PROGRAM, path, str(signal_number)], check=False)
    assert process.returncode == -signal_number
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"
