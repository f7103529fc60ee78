"""The server shared by tests that do not change its state."""

import pytest

from server.server_process import ORCHARD, run_server


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    options = ["--allow-folder", ORCHARD, "--max-upload", "2", "--max-decompressed", "3", "--max-queue", "4"]
    with run_server(tmp_path_factory.mktemp("server"), *options) as instance:
        yield instance
