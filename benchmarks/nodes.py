"""A multi-node Ray cluster on this machine's loopback interface; each node has its own object store."""

import os
from contextlib import contextmanager

os.environ |= {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    # Detect a failed node within seconds.
    "RAY_health_check_period_ms": "1000",
}

from ray.cluster_utils import Cluster


@contextmanager
def start_cluster(worker_count, store_bytes, **resources):
    """Yield a cluster of one head node without CPUs and `worker_count` single-core nodes."""
    cluster = Cluster(enable_token_auth=False)
    try:
        cluster.add_node(num_cpus=0, object_store_memory=store_bytes, include_dashboard=False)
        for _ in range(worker_count):
            cluster.add_node(num_cpus=1, object_store_memory=store_bytes, **resources)
        yield cluster
    finally:
        cluster.shutdown()
