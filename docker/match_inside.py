"""Runs in the container: starts the image's own command, uploads each case to it, and stops it."""

import json
import os
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from urllib.request import Request, urlopen

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

if os.getuid() == 0:
    sys.exit("the image runs as root")
# /proc/self/net/route has one header line and no row for loopback.
if len(Path("/proc/self/net/route").read_text().splitlines()) > 1:
    sys.exit("the container has a route to a network")

with subprocess.Popen(json.loads(Path("/out/command.json").read_text()), stdout=subprocess.PIPE) as server:
    try:
        server.stdout.readline()
        for case in map(Path, sys.argv[1:]):
            parts = {
                side: FileStorage(BytesIO(Path("/data", case, f"{side}.rdf").read_bytes()), side)
                for side in ("source", "target")
            }
            boundary, body = encode_multipart(parts)
            headers = {"Content-Type": f'multipart/form-data; boundary="{boundary}"'}
            with urlopen(Request("http://localhost:8080/match", body, headers)) as response:
                Path("/out", f"{case.name}.rdf").write_bytes(response.read())
    finally:
        server.terminate()
sys.exit(server.returncode)
