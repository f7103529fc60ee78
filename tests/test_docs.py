import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from melt_plugin import read_alignment
from melt_plugin.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def working_directory(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


def test_readme_commands_succeed(working_directory):
    commands = re.findall(r"uv run robint (\w+ .*)", PAGES[0].read_text(encoding="utf-8"))
    assert [main(shlex.split(command, comments=True)) for command in commands] == [0] * 5
    assert len(read_alignment("alignment.rdf")) > 10


def test_python_page_examples_run(working_directory):
    namespace = {}
    for example in re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.S
    ):
        exec(example, namespace)
    assert namespace["result"].precision == 1


def test_documented_explain_example_matches_actual_output(working_directory, capsys):
    page = (ROOT / "docs/matching.md").read_text(encoding="utf-8")
    command, *rows = filter(str.strip, re.search(r"```text\n(.*?)```", page, re.S)[1].splitlines())
    assert main(command.split()[1:]) == 0
    output = capsys.readouterr().out
    for row in rows:
        name, expected_log_odds = re.match(r"\s*(\w+).*?([+-]\d+\.\d)", row).groups()
        actual_log_odds = re.search(rf"^ +{name} .*?([+-]\d+\.\d)", output, re.M)[1]
        assert float(actual_log_odds) == pytest.approx(float(expected_log_odds), abs=0.25)


def test_documented_view_needs_one_file_and_two_lines(working_directory):
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    view_code, registry_line = re.search(r"```python\n(.*?)```.*?( +ViewSpec\(.*?\n)", page, re.S).groups()
    views_directory = shutil.copytree(ROOT / "melt_plugin", Path("melt_plugin")) / "matching" / "views"
    (views_directory / "leaves.py").write_text(view_code, encoding="utf-8")
    registry_path = Path("melt_plugin/common/view_registry.py")
    registry_code = registry_path.read_text(encoding="utf-8")
    registry_path.write_text(
        registry_code.replace("VIEWS = (\n", f"VIEWS = (\n{registry_line}"), encoding="utf-8"
    )
    table_path = Path("melt_plugin/matching/scoring/parameters.py")
    weight_line = re.search(r' +"leaves": Weight.*\n', page)[0]
    table_code = table_path.read_text(encoding="utf-8")
    table_path.write_text(
        table_code.replace("WEIGHTS = {\n", f"WEIGHTS = {{\n{weight_line}"), encoding="utf-8"
    )

    def run_explain(*options):
        inputs = ["examples/library.ttl", "examples/bookshop.ttl", "Publisher", "C10"]
        command = [sys.executable, "-m", "melt_plugin", "explain", *inputs, *options]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    assert re.search(r"leaves +1.00 +\+0.5 +both have subclasses", run_explain())
    assert "leaves" not in run_explain("--without", "leaves")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve_to_existing_file_and_heading(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked_path = page.parent / path if path else page
        assert linked_path.exists(), path
        if heading:
            titles = re.findall(r"^#+ (.*)", linked_path.read_text(encoding="utf-8"), re.M)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
