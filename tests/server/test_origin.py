"""Origin and Host checks for browser requests."""

import pytest


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.org"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "example.org"},
        {"Host": "localhost.example.org", "Origin": "http://localhost.example.org"},
    ],
)
def test_cross_origin_request_is_rejected(server, headers):
    response = server.upload(headers)
    assert response.status_code == 403
    assert "Access-Control-Allow-Origin" not in response.headers


def test_same_origin_request_is_accepted(server):
    assert server.upload({"Origin": server.url}).status_code == 200
    assert server.upload({"Host": "localhost:8080"}).status_code == 200
