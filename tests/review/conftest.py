import pytest

from chromium import launch_chromium, open_checked_page
from review.client import ReviewClient
from server.server_process import run_server


@pytest.fixture(scope="session")
def store_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("data") / "reviews"


@pytest.fixture(scope="session")
def server(tmp_path_factory, store_directory):
    with run_server(
        tmp_path_factory.mktemp("server"), "--reviews", store_directory, "--max-decompressed", "1"
    ) as running_server:
        yield running_server


@pytest.fixture(scope="session")
def template_review(server):
    return ReviewClient.create_matched(server)


@pytest.fixture
def review(template_review, store_directory):
    """A new review of the examples."""
    return template_review.copy(store_directory)


@pytest.fixture(scope="module")
def browser():
    with launch_chromium() as running_browser:
        yield running_browser


@pytest.fixture
def page(browser):
    with open_checked_page(browser) as checked_page:
        yield checked_page
