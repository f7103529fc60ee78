"""The memory of robint-server over alternating /match and /annotate requests.

    python benchmarks/server_memory.py [--requests 2000]

Exits with status 1 if the second half of the requests adds more than 50 MiB.
"""

import argparse
import subprocess
import sysconfig
from pathlib import Path

import psutil
import requests

EXAMPLES = Path(__file__).parents[1] / "examples"
FILES_BY_ROUTE = {
    "match": {"source": "library.ttl", "target": "bookshop.ttl"},
    "annotate": {"terms": "requests.csv", "ontology": "plants.obo"},
}
SAMPLE_COUNT = 10
MAX_GROWTH_MIB = 50


def post_examples(base_url: str, route: str) -> None:
    files = {field: (name, (EXAMPLES / name).read_bytes()) for field, name in FILES_BY_ROUTE[route].items()}
    requests.post(f"{base_url}/{route}", files=files, timeout=600).raise_for_status()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--requests", type=int, default=2000)
    pairs_per_sample = max(1, parser.parse_args().requests // (2 * SAMPLE_COUNT))
    command = [Path(sysconfig.get_path("scripts")) / "robint-server", "--port", "0", "--stop-on-eof"]
    pipe, resident_mib = subprocess.PIPE, []
    print("| Requests | Resident MiB |\n|---|---|")
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True) as server:
        base_url = server.stdout.readline().split()[-1].removesuffix("/match")
        parent = psutil.Process(server.pid)
        for sample in range(1, SAMPLE_COUNT + 1):
            for route in [*FILES_BY_ROUTE] * pairs_per_sample:
                post_examples(base_url, route)
            resident_mib.append(sum(item.memory_info().rss for item in (parent, *parent.children())) / 2**20)
            print(f"| {2 * pairs_per_sample * sample:,} | {resident_mib[-1]:.0f} |", flush=True)
    return int(resident_mib[-1] - resident_mib[SAMPLE_COUNT // 2 - 1] > MAX_GROWTH_MIB)


if __name__ == "__main__":
    raise SystemExit(main())
