"""Uploads, and what parameters and an input alignment do to the result."""

import gzip
import json
import subprocess
from contextlib import closing
from http.client import HTTPConnection

import pytest
import requests
import yaml
from openapi_spec_validator import validate

from melt_plugin import Alignment, Correspondence
from melt_server.parameters import MELT_PREFIX
from server.server_process import (
    APPLE_PAIR,
    FARM,
    MARKET,
    SCRIPTS,
    SOURCE,
    TARGET,
    UNRELATED_PAIR,
    parse_pairs,
)


def test_response_equals_cli_output(server):
    command = subprocess.run([SCRIPTS / "robint", "match", SOURCE, TARGET], capture_output=True, check=True)
    response = server.upload()
    assert response.content == command.stdout
    assert response.headers["Content-Type"].startswith("application/xml")
    assert APPLE_PAIR in parse_pairs(response)


def test_a_chunked_upload_needs_no_length(server):
    files = {"source": SOURCE.read_bytes(), "target": gzip.compress(TARGET.read_bytes())}
    prepared_request = requests.Request("POST", server.url, files=files).prepare()
    chunks = (
        prepared_request.body[start : start + 500] for start in range(0, len(prepared_request.body), 500)
    )
    response = server.post(data=chunks, headers={"Content-Type": prepared_request.headers["Content-Type"]})
    assert "Content-Length" not in response.request.headers
    assert response.content == server.upload().content


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_melt_parameter_disables_entity_kind(server, dump):
    matched_pairs = parse_pairs(server.upload(parameters=dump({MELT_PREFIX + "matchingClasses": False})))
    assert matched_pairs == {(FARM + "height", MARKET + "height")}


def test_parameters_may_be_a_plain_form_field(server):
    files = {"source": SOURCE.read_bytes(), "target": TARGET.read_bytes()}
    assert APPLE_PAIR not in parse_pairs(
        server.post(files=files, data={"parameters": f"{MELT_PREFIX}matchingClasses: false"})
    )


@pytest.mark.parametrize(
    ("cell", "parameters", "returned"),
    [
        (Correspondence(*UNRELATED_PAIR), {}, True),
        (Correspondence(*UNRELATED_PAIR), {"robint.returnSeeds": False}, False),
        (Correspondence(*UNRELATED_PAIR), {"robint.inputAlignment": "ignore"}, False),
        (Correspondence(*UNRELATED_PAIR), {"robint.inputAlignment": "candidates"}, False),
        (
            Correspondence(*UNRELATED_PAIR),
            {"robint.inputAlignment": "candidates", "robint.threshold": 0},
            True,
        ),
        (Correspondence(*UNRELATED_PAIR, "=", 0.9), {}, False),
        (Correspondence(*UNRELATED_PAIR, "=", 0.9), {"robint.inputAlignment": "seeds"}, True),
        (Correspondence(*UNRELATED_PAIR, "<"), {"robint.inputAlignment": "seeds"}, False),
        (Correspondence(*APPLE_PAIR, "%"), {}, False),
        (Correspondence(*APPLE_PAIR, "%"), {"robint.inputAlignment": "ignore"}, True),
    ],
)
def test_input_alignment_is_interpreted_by_mode(server, cell, parameters, returned):
    response = server.upload(inputAlignment=Alignment([cell]).to_xml(), parameters=json.dumps(parameters))
    assert ((cell.source, cell.target) in parse_pairs(response)) == returned


def test_request_leaves_no_state_or_files(server):
    expected = server.upload().content
    other = server.upload(
        inputAlignment=Alignment(
            [Correspondence(*UNRELATED_PAIR), Correspondence(*APPLE_PAIR, "%")]
        ).to_xml(),
        parameters="robint.effort: best",
    )
    assert UNRELATED_PAIR in parse_pairs(other)
    assert server.upload(source=b"").status_code == 400
    assert server.upload().content == expected
    assert not [path for path in server.temp.rglob("*") if path.name in ("source", "result.rdf")]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"source": b""}, "source (file.rdf): the file is empty"),
        ({"target": b"<!DOCTYPE html><html><body>Not found</body></html>"}, "target (file.rdf)"),
        ({"inputAlignment": b"a,b"}, "inputAlignment (file.rdf)"),
        ({"parameters": b"robint.model: /models/mine"}, "unknown key 'robint.model'"),
        ({"source": gzip.compress(b"# padding\n" * 400_000)}, "larger than the limit"),
    ],
    ids=["empty", "html", "not-an-alignment", "model", "decompressed"],
)
def test_invalid_input_returns_plain_text_error(server, parts, message):
    response = server.upload(**parts)
    assert (response.status_code, response.headers["Content-Type"]) == (400, "text/plain; charset=utf-8")
    assert message in response.text
    assert str(server.temp) not in response.text


def test_error_names_missing_field(server):
    response = server.post(files={"source": SOURCE.read_bytes()})
    assert response.status_code == 400
    assert "no target" in response.text


def test_external_entity_in_upload_is_rejected(server, tmp_path):
    private_file = tmp_path / "private.txt"
    private_file.write_text("kept-to-myself")
    doctype = f'<!DOCTYPE rdf:RDF [<!ENTITY x SYSTEM "{private_file.as_uri()}">]>\n<rdf:RDF'
    graph = SOURCE.read_text().replace("<rdf:RDF", doctype, 1).replace(">weather<", ">&x;<")
    response = server.upload(source=graph.encode())
    assert response.status_code == 400
    assert "kept-to-myself" not in response.text


def test_oversized_upload_is_rejected_before_body_is_read(server):
    with closing(HTTPConnection(server.url.removeprefix("http://"))) as connection:
        connection.request("POST", "/match", headers={"Content-Length": str(3 << 20)})
        response = connection.getresponse()
        assert response.status == 413
        assert str(2 << 20) in response.read().decode()


def test_the_openapi_file_is_valid_and_served(server):
    description = yaml.safe_load(server.get("/openapi.yaml").text)
    validate(description)
    schema = description["paths"]["/health"]["get"]["responses"]["200"]["content"]["application/json"][
        "schema"
    ]
    assert set(server.get_health()) == set(schema["properties"])
