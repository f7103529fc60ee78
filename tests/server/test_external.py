"""robint-melt, as MELT's MatcherCLI sees it."""

import os
import subprocess

from melt_plugin import read_alignment
from melt_plugin.common.io.files import to_local_path
from server.server_process import APPLE_PAIR, SCRIPTS, SOURCE, TARGET


def run_robint_melt(temp_directory, *urls):
    environment = {**os.environ, "TMPDIR": str(temp_directory)}
    return subprocess.run([SCRIPTS / "robint-melt", *urls], capture_output=True, text=True, env=environment)


def test_stdout_is_the_url_of_the_result(tmp_path):
    (url,) = run_robint_melt(tmp_path, SOURCE.as_uri(), TARGET.as_uri()).stdout.splitlines()
    assert APPLE_PAIR in {(cell.source, cell.target) for cell in read_alignment(to_local_path(url))}


def test_a_failure_prints_no_url_and_leaves_no_file(tmp_path):
    process = run_robint_melt(tmp_path, SOURCE.as_uri(), TARGET.as_uri(), "--parameters", SOURCE.as_uri())
    assert (process.returncode, process.stdout, process.stderr.count("\n")) == (2, "", 1)
    assert "not a JSON or YAML map" in process.stderr
    assert not list(tmp_path.glob("robint-*"))
