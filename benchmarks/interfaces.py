"""Seconds for each job through Python, HTTP and the command line. Only the last is a cold start.

python benchmarks/interfaces.py FIELD_DIRECTORY
"""

import subprocess
import sys
import sysconfig
import time
from functools import partial
from pathlib import Path

import requests

import melt_plugin
from processes import DATA_DIRECTORY, ROBINT, measure_command

EXAMPLES = Path(__file__).parents[1] / "examples"
FIELDS = {"match": ("source", "target"), "annotate": ("terms", "ontology")}


def list_jobs(field_directory):
    anatomy = DATA_DIRECTORY / "anatomy" / "mouse-human"
    yield "match", "the README's", EXAMPLES / "library.ttl", EXAMPLES / "bookshop.ttl"
    yield "match", "anatomy", anatomy / "source.rdf", anatomy / "target.rdf"
    yield "match", "the README's records", EXAMPLES / "shop.csv", EXAMPLES / "supplier.csv"
    yield (
        "match",
        "DBLP-ACM",
        field_directory / "dblp-acm" / "source.csv",
        field_directory / "dblp-acm" / "target.csv",
    )
    yield "annotate", "the README's", EXAMPLES / "requests.csv", EXAMPLES / "plants.obo"
    yield (
        "annotate",
        "UK Biobank",
        field_directory / "ukb-mondo" / "source.csv",
        field_directory / "ukb-mondo" / "target.obo",
    )


def time_second_run(function):
    function()
    start_time = time.perf_counter()
    function()
    return time.perf_counter() - start_time


def post_job(base_url, job, files):
    parts = {name: file.read_bytes() for name, file in zip(FIELDS[job], files, strict=True)}
    requests.post(base_url + job, files=parts, timeout=600).raise_for_status()


def main(field_directory):
    command = [Path(sysconfig.get_path("scripts"), "robint-server"), "--port", "0", "--stop-on-eof"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        base_url = server.stdout.readline().split()[-1].removesuffix("match")
        print("| Job | Python | HTTP | Command line |\n|---|---|---|---|")
        for job, title, *files in list_jobs(field_directory):
            http_seconds = time_second_run(partial(post_job, base_url, job, files))
            python_seconds = time_second_run(partial(getattr(melt_plugin, job), *files, cache=False))
            cli_seconds, _ = measure_command([*ROBINT, job, "-q", "--no-cache", *files])
            print(
                f"| `{job}`, {title} | {python_seconds:.2f} | {http_seconds:.2f} | {cli_seconds:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
