"""Startup, queueing, failure and shutdown. A suspended worker simulates a long match."""

import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest
import requests

from server.server_process import APPLE_PAIR, SCRIPTS, SOURCE, TARGET, parse_pairs, run_server, wait_until


def queue_requests(server, pool, count):
    server.get_worker().suspend()
    futures = [pool.submit(server.upload) for _ in range(count)]
    wait_until(lambda: server.get_health()["requests"] == count)
    return futures


def test_requests_are_queued_until_queue_is_full(server):
    expected = server.upload().content
    with ThreadPoolExecutor(4) as pool:
        futures = queue_requests(server, pool, 4)
        rejection = server.upload()
        server.get_worker().resume()
    assert rejection.status_code == 503
    assert "--max-queue" in rejection.text
    assert [future.result().content for future in futures] == [expected] * 4


def test_killed_worker_fails_only_running_request(server):
    expected = server.upload().content
    with ThreadPoolExecutor(2) as pool:
        futures = queue_requests(server, pool, 2)
        server.get_worker().kill()
    succeeded, failed = sorted((item.result() for item in futures), key=lambda item: item.status_code)
    assert failed.status_code == 500
    assert "memory" in failed.text
    assert succeeded.content == expected
    assert APPLE_PAIR in parse_pairs(server.upload())
    assert server.get_health()["status"] == "ready"


def post_and_disconnect(server):
    files = {"source": SOURCE.read_bytes(), "target": TARGET.read_bytes()}
    with pytest.raises(requests.ReadTimeout):
        requests.post(f"{server.url}/match", files=files, timeout=(None, 0.5))


def test_queued_request_is_dropped_on_client_disconnect(server):
    expected, worker = server.upload().content, server.get_worker()
    with ThreadPoolExecutor(1) as pool:
        (future,) = queue_requests(server, pool, 1)
        post_and_disconnect(server)
        wait_until(lambda: server.get_health()["requests"] == 1)
        worker.resume()
    assert (future.result().content, server.get_worker()) == (expected, worker)


def test_running_match_is_stopped_on_client_disconnect(server):
    expected, worker = server.upload().content, server.get_worker()
    worker.suspend()
    post_and_disconnect(server)
    wait_until(lambda: not worker.is_running() and server.get_health()["requests"] == 0)
    assert server.upload().content == expected


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_the_port_opens_before_the_model_loads_and_a_signal_stops_cleanly(tmp_path, number):
    with run_server(tmp_path) as server, ThreadPoolExecutor(2) as pool:
        worker = server.get_worker()
        futures = queue_requests(server, pool, 2)
        assert server.get_health()["status"] == "loading"
        server.process.send_signal(number)
        assert server.process.wait() == 0
        assert [future.result().status_code for future in futures] == [503, 503]
    assert not psutil.pid_exists(worker.pid)
    assert not list(server.temp.glob("robint-*"))


def test_a_model_that_cannot_load_is_reported(tmp_path):
    (tmp_path / "hollow").mkdir()
    with run_server(tmp_path, "--model", tmp_path / "hollow") as server:
        response = server.upload()
        assert response.status_code == 400
        assert "hollow" in response.text
        assert (server.get("/health").status_code, server.get_health()["status"]) == (503, "failed")


def test_port_in_use_prints_one_line_error(server):
    port = server.url.rpartition(":")[2]
    process = subprocess.run([SCRIPTS / "robint-server", "--port", port], capture_output=True, text=True)
    assert (process.returncode, process.stderr.count("\n")) == (2, 1)
    assert "--port" in process.stderr


def test_ray_cluster_is_reused_and_clients_cannot_change_it():
    # Ray creates its sockets in the temporary directory, and their paths must be short.
    with TemporaryDirectory() as directory, run_server(Path(directory), "--ray", "local") as server:
        assert APPLE_PAIR in parse_pairs(server.upload())
        children = server.get_worker().children(recursive=True)
        (raylet,) = (process for process in children if process.name() == "raylet")
        assert server.upload(parameters='{"robint.ray": "127.0.0.1:1"}').status_code == 400
        assert APPLE_PAIR in parse_pairs(server.upload(parameters='{"ray": "127.0.0.1:1"}'))
        assert raylet.is_running()
        server.process.terminate()
        wait_until(lambda: not any(child.is_running() and child.status() != "zombie" for child in children))
