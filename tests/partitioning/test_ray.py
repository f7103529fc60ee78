"""Matching on a real cluster of several Ray nodes."""

import logging
import os
import runpy
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from ipaddress import ip_address
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest

import melt_plugin
from melt_plugin import InputError, Matcher, ModelError, Settings
from melt_plugin.cli import main
from melt_plugin.common.progress import ignore_progress
from melt_plugin.compute.executors import connection, open_executor
from melt_plugin.graph.parsing import chunks
from melt_plugin.pipeline import input_loading

ROOT = Path(__file__).parents[2]
EXAMPLES = [ROOT / "examples" / name for name in ("library.ttl", "bookshop.ttl")]


@pytest.fixture(scope="module")
def cluster():
    # Ray only counts these GPUs. The models stay on the CPU.
    script = ROOT / "benchmarks" / "nodes.py"
    with patch.dict(os.environ), runpy.run_path(script)["start_cluster"](2, 2**28, num_gpus=1) as nodes:
        yield nodes


def get_pairs(alignment):
    return {(cell.source, cell.target) for cell in alignment}


def test_cluster_match_has_same_result_progress_and_log(cluster, caplog, monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    alignments, stages, log_messages = [], [], []
    for address in (None, cluster.address):
        stages.append(set())
        with caplog.at_level(logging.INFO, "melt_plugin"):
            matcher = Matcher(Settings(ray=address))
            alignments.append(
                matcher.match("shop.csv", "supplier.csv", progress=lambda stage, *_: stages[-1].add(stage))
            )
        log_messages.append(
            [record.message for record in caplog.records if record.name.startswith("melt_plugin")]
        )
        caplog.clear()
    assert get_pairs(alignments[0]) == get_pairs(alignments[1])
    assert alignments[0].metadata == alignments[1].metadata
    assert {"linking", "selecting"} <= stages[0] & stages[1]
    assert "shop.csv and supplier.csv: read as records" in set(log_messages[0]) & set(log_messages[1])


def test_invalid_input_on_cluster_prints_one_error_line(cluster, tmp_path, capsys):
    (tmp_path / "cut.ttl").write_text("@prefix : <http://a.example/> . :a :b")
    assert main(["match", str(tmp_path / "cut.ttl"), str(EXAMPLES[0]), "--ray", cluster.address]) == 2
    assert [line.split(": ")[2][:19] for line in capsys.readouterr().err.splitlines()] == [
        "not valid as Turtle"
    ]


def test_file_inaccessible_to_workers_raises_input_error(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(input_loading, "_can_read_in_workers", lambda *_: True)
    with pytest.raises(InputError, match=r"only-here\.ttl: a worker cannot access it"):
        melt_plugin.match(tmp_path / "only-here.ttl", EXAMPLES[1], ray=cluster.address)


class TestSharedConnection:
    """The executor, with trivial stages, in a program that has called `ray.init`."""

    @pytest.fixture(scope="class")
    @classmethod
    def ray(cls, cluster):
        import ray

        with ray.init(cluster.address, log_to_driver=False):
            yield ray

    @pytest.fixture
    def reserve(self, ray):
        """A function that reserves resources as another user of the cluster would, until the test ends."""
        groups = []

        def reserve_bundles(*bundles):
            groups.append(ray.util.placement_group(list(bundles)))
            assert groups[-1].wait(120)
            return lambda: ray.util.remove_placement_group(groups.pop())

        yield reserve_bundles
        for group in groups:
            ray.util.remove_placement_group(group)

    @pytest.fixture
    def short_timeout(self, monkeypatch):
        monkeypatch.setattr("melt_plugin.compute.executors.gpu_pool.WAIT_TIMEOUT_SECONDS", 0.5)

    @staticmethod
    def get_placements(address, device, job_count, progress=ignore_progress, *, uses_encoder=True):
        """Return the resources that each job had."""

        def get_resources():
            import ray

            context = ray.get_runtime_context()
            return {"GPU": len(ray.get_gpu_ids())} | (
                {} if context.get_actor_id() else context.get_assigned_resources()
            )

        with open_executor(address, device, progress) as executor:
            return list(
                map(
                    executor.fetch,
                    executor.map("", get_resources, [()] * job_count, uses_encoder=uses_encoder),
                )
            )

    def test_encoder_stage_uses_free_gpu_while_other_is_reserved(self, cluster, reserve):
        reserve({"GPU": 1})
        assert self.get_placements(cluster.address, "cuda", 4) == [{"GPU": 1}] * 4

    def test_encoder_stage_uses_cpus_while_all_gpus_are_reserved(
        self, cluster, reserve, short_timeout, caplog
    ):
        reserve({"GPU": 1}, {"GPU": 1})
        (placement,) = self.get_placements(cluster.address, "auto", 1)
        assert (placement["GPU"], placement["CPU"]) == (0, 1)
        assert placement["memory"] > 0
        assert "no free GPU; using its CPUs" in caplog.text

    @pytest.mark.parametrize(
        ("resource", "message"), [("GPU", "waiting for one"), ("CPU", "with a free CPU")]
    )
    def test_stage_reports_missing_resource_and_resumes(
        self, cluster, reserve, short_timeout, caplog, resource, message
    ):
        releases = [reserve({resource: 1}, {resource: 1})]

        def release_after_warning(*_):
            if releases and message in caplog.text:
                releases.pop()()

        (placement,) = self.get_placements(
            cluster.address, "cuda", 1, release_after_warning, uses_encoder=resource == "GPU"
        )
        assert placement[resource] == 1
        assert caplog.text.count(message) == 1

    def test_single_job_reserves_one_cpu_and_gets_settings_but_no_token(self, cluster, ray, monkeypatch):
        def raise_model_error(progress):
            import ray

            raise ModelError(
                f"{os.getenv('HF_HUB_OFFLINE')} {os.getenv('HF_TOKEN') == 'not-a-token'} "
                f"{ray.get_runtime_context().get_assigned_resources()['CPU']}"
            )

        monkeypatch.setenv("HF_TOKEN", "not-a-token")
        monkeypatch.setenv("HF_HUB_OFFLINE", "yes")
        monkeypatch.setattr(ray, "nodes", lambda: [{"Alive": True, "NodeID": "", "Resources": {"CPU": 64}}])
        with (
            open_executor(cluster.address, "cpu", ignore_progress) as executor,
            pytest.raises(ModelError, match=r"on Ray node 127\.0\.0\.1: yes False 1\.0.*on each node"),
        ):
            executor.run(raise_model_error)

    def test_interrupt_cancels_tasks_and_keeps_connection(self, cluster, ray, tmp_path):
        def run_forever(directory):
            try:
                (directory / "started").touch()
                while True:
                    time.sleep(0.05)
            finally:
                (directory / "ended").touch()

        def interrupt(stage, *_):
            if stage == "waiting" and (tmp_path / "started").exists():
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt), open_executor(cluster.address, "cpu", interrupt) as executor:
            executor.map("waiting", run_forever, [(tmp_path,)])
        assert ray.is_initialized()
        wait_until((tmp_path / "ended").exists)

    def test_gpu_results_and_later_jobs_survive_node_loss(self, cluster, ray, reserve):
        def get_node_id():
            import ray

            return ray.get_runtime_context().get_node_id(), bytes(2**20)

        release = reserve({"GPU": 1}, {"GPU": 1})
        lost_node = cluster.add_node(num_cpus=0, num_gpus=1, object_store_memory=2**27)
        with open_executor(cluster.address, "cuda", ignore_progress) as executor:
            before = executor.map("", get_node_id, [()], uses_encoder=True)
            cluster.remove_node(lost_node, allow_graceful=False)
            release()
            after = executor.map("", get_node_id, [()] * 4, uses_encoder=True)
            was_on_lost_node = [executor.fetch(result)[0] == lost_node.node_id for result in before + after]
        assert was_on_lost_node == [True, False, False, False, False]


def test_node_loss_during_match_does_not_change_result(
    cluster, graph_paths, partitioned_run, small_partitions, monkeypatch
):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 2**19)
    nodes_to_remove = [next(iter(cluster.worker_nodes))]

    def remove_node(stage, done, total):
        if nodes_to_remove and stage == "matching" and done:
            cluster.remove_node(nodes_to_remove.pop(), allow_graceful=False)

    alignment = Matcher(Settings(ray=cluster.address, device="cpu")).match(*graph_paths, progress=remove_node)
    assert not nodes_to_remove
    assert get_pairs(alignment) == get_pairs(partitioned_run[0])


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_local_ray_listens_on_loopback_and_exits_on_sigint(graph_paths):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("RAY_")}
    environment["RAY_AUTH_TOKEN"] = "kept-out-of-the-home-directory"
    command = [sys.executable, "-m", "melt_plugin", "match", "-q", *graph_paths, "--ray", "local"]
    with subprocess.Popen(
        command, env=environment, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        parent = psutil.Process(process.pid)
        wait_until(
            lambda: any(child.name().startswith("ray::run_job") for child in parent.children(recursive=True))
        )
        processes = [parent, *parent.children(recursive=True)]
        listen_addresses = {
            listener.laddr.ip.removeprefix("::ffff:")
            for listener in psutil.net_connections()
            if listener.status == psutil.CONN_LISTEN and listener.pid in {member.pid for member in processes}
        }
        os.killpg(process.pid, signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("robint: interrupted\n", 130)
    assert listen_addresses
    assert all(ip_address(address).is_loopback for address in listen_addresses)
    wait_until(
        lambda: (
            not any(member.is_running() and member.status() != psutil.STATUS_ZOMBIE for member in processes)
        )
    )


@pytest.mark.parametrize(("listens", "cause"), [(False, "Connection refused"), (True, "timed out")])
def test_unreachable_address_prints_one_error_line(capfd, listens, cause):
    with closing(socket.socket()) as unresponsive_socket:
        unresponsive_socket.bind(("127.0.0.1", 0))
        if listens:
            unresponsive_socket.listen()
        assert (
            main(["match", *map(str, EXAMPLES), "--ray", f"127.0.0.1:{unresponsive_socket.getsockname()[1]}"])
            == 2
        )
    (line,) = capfd.readouterr().err.splitlines()
    assert f"no Ray cluster can be joined there ({cause})" in line


@pytest.mark.parametrize(
    ("address", "message"), [("127.0.0.1:{}", "Connection refused"), ("ray://127.0.0.1:{}", "RAY_ADDRESS")]
)
def test_auto_checks_address_from_environment(monkeypatch, address, message):
    with closing(socket.socket()) as closed_socket, pytest.raises(InputError, match=message):
        closed_socket.bind(("127.0.0.1", 0))
        monkeypatch.setenv("RAY_ADDRESS", address.format(closed_socket.getsockname()[1]))
        melt_plugin.match(*EXAMPLES, ray="auto")


def test_connection_check_reads_fragmented_frame_header():
    def reply(server):
        with server.accept()[0] as client:
            client.recv(100)
            for byte in b"\0\0\0\4":
                client.sendall(bytes([byte]))
                time.sleep(0.02)

    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        ThreadPoolExecutor() as pool,
        patch("socket.MSG_WAITALL", None),
    ):
        sent = pool.submit(reply, server)
        connection._check_connection(*server.getsockname())
    assert sent.exception() is None


def test_failed_authentication_names_token_file(monkeypatch):
    import ray

    monkeypatch.setattr(connection, "_check_connection", lambda *_: None)
    with (
        patch.object(ray, "init", side_effect=ray.exceptions.AuthenticationError("invalid token")),
        pytest.raises(InputError, match=r"get-auth-token.*~/\.ray/auth_token"),
    ):
        melt_plugin.match(*EXAMPLES, ray="127.0.0.1:1")


def test_long_temporary_directory_prints_one_error_line(tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("RAY_")}
    (directory := tmp_path / ("long" * 16)).mkdir()
    environment |= {"RAY_AUTH_TOKEN": "kept-out-of-the-home-directory", "RAY_TMPDIR": str(directory)}
    command = [sys.executable, "-m", "melt_plugin", "match", "-q", *EXAMPLES, "--ray", "local"]
    process = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert process.returncode == 2
    (line,) = process.stderr.splitlines()
    assert "set RAY_TMPDIR to a short" in line


@pytest.mark.parametrize("address", ["", "head", "head:port", "ray://127.0.0.1:10001"])
def test_malformed_address_raises_input_error(address):
    with pytest.raises(InputError, match="is not a Ray cluster address"):
        melt_plugin.match(*EXAMPLES, ray=address)


def test_ray_is_imported_only_with_ray_option():
    script = (
        "import sys; from melt_plugin.cli import main; sys.modules['ray'] = sys.modules['joblib'] = None; "
        "print(main(sys.argv[1:]), main([*sys.argv[1:], '--ray', 'local']))"
    )
    process = subprocess.run(
        [sys.executable, "-c", script, "match", "-q", *EXAMPLES], capture_output=True, text=True
    )
    assert process.stdout.endswith("0 2\n")
    assert (
        process.stderr
        == 'robint: --ray needs Ray, which is not installed; in a clone, run pip install ".[ray]"\n'
    )


def test_judge_and_analyse_are_rejected_with_ray():
    with pytest.raises(InputError, match="leave out --ray or --judge"):
        Matcher(Settings(ray="local", judge=print))
    with pytest.raises(InputError, match="analyse runs on this machine only"):
        Matcher(Settings(ray="local")).analyse(*EXAMPLES)
