"""Two synthetic RDF/XML files of about 1 GB each, with long abstracts, through POST /match. It needs curl.

python benchmarks/large_upload.py SCRATCH_DIRECTORY
"""

import subprocess
import sys
import time
from pathlib import Path

import psutil

from melt_plugin.evaluate import evaluate
from server_load import get_resident_mib
from synthetic import SCHEMA, write_case


def main(directory):
    case = write_case(directory, 300_000, xml=True, abstract_words=320)
    sizes = " and ".join(f"{(case / name).stat().st_size / 1e9:.2f}" for name in ("source.rdf", "target.rdf"))
    command, pipe = (
        [Path(sys.executable).with_name("robint-server"), "--port", "0", "--stop-on-eof"],
        subprocess.PIPE,
    )
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as server:
        endpoint = server.stdout.readline().split()[-1]
        parts = [f"-F{side}=@{case / side}.rdf" for side in ("source", "target")]
        start_time, peak_mib = time.perf_counter(), 0
        with subprocess.Popen(["curl", "-fsS", *parts, "-o", case / "found.rdf", endpoint]) as client:
            while client.poll() is None:
                peak_mib = max(peak_mib, get_resident_mib(psutil.Process(server.pid)))
                time.sleep(0.2)
        seconds = time.perf_counter() - start_time
    if client.returncode:
        raise SystemExit("the request failed")
    f1 = evaluate(case / "found.rdf", case / "reference.rdf", ignore_prefixes=SCHEMA).f1
    print(f"{sizes} GB: {seconds:.0f} s, peak {peak_mib * 2**20 / 1e9:.1f} GB, F1 {f1:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
