"""No command overwrites a file that it reads."""

import argparse
from pathlib import Path

import pytest

from melt_plugin import InputError
from melt_plugin.cli import main
from melt_plugin.cli.output import OutputPath
from melt_plugin.cli.output_guard import check_outputs

OWL = "http://www.w3.org/2002/07/owl#"
FILES = {
    "mine.tsv": "SrcEntity\tTgtEntity\nurn:a\turn:b\n",
    "theirs.tsv": "SrcEntity\tTgtEntity\nurn:c\turn:d\n",
    "parts/1.tsv": "id\tlabel\n1\tBook\n",
    "parts/2.tsv": "id\tlabel\n2\tPerson\n",
    "owl/main.ttl": f"<urn:main> <{OWL}imports> <urn:module> .",
    "owl/catalog-v001.xml": '<catalog><uri name="urn:module" uri="../modules/module.ttl"/></catalog>',
    "modules/module.ttl": f"<urn:module> <{OWL}imports> <urn:base> .",
    "modules/catalog-v001.xml": '<catalog><uri name="urn:base" uri="base.ttl"/></catalog>',
    "modules/base.ttl": f"<urn:Book> a <{OWL}Class> .",
    "set.sssom.tsv": "subject_id\tpredicate_id\tobject_id\na:1\tskos:exactMatch\ta:2\n",
    "set.sssom.yml": "curie_map: {a: 'urn:a:'}\n",
    "model/config.json": "{}",
    "tsv/earlier.tsv": "an earlier result",
}


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    Path("symlink.tsv").symlink_to("parts/1.tsv")
    Path("hardlink.tsv").hardlink_to("parts/2.tsv")


def assert_files_are_unchanged():
    assert {name: Path(name).read_text() for name in FILES} == FILES


@pytest.mark.parametrize(
    "command",
    [
        "match parts owl/main.ttl -o parts/2.tsv",
        "match parts owl/main.ttl -o symlink.tsv",
        "match parts owl/main.ttl -o hardlink.tsv",
        "match parts owl/main.ttl -o modules/module.ttl",
        "match parts owl/main.ttl -o modules/base.ttl",
        "match parts owl/main.ttl -o owl/catalog-v001.xml",
        "match parts parts --background owl/main.ttl -o modules/base.ttl",
        "match parts parts --seeds set.sssom.tsv -o set.sssom.yml",
        "match parts parts --model model -o model/config.json",
        "annotate mine.tsv parts -o parts/1.tsv",
        "report parts parts --reference mine.tsv -o mine.tsv",
        "convert mine.tsv --source parts --target owl/main.ttl -o modules/base.ttl",
        "diff mine.tsv theirs.tsv -o ./theirs.tsv",
    ],
)
def test_output_that_is_read_is_rejected(command, capsys):
    assert main(command.split()) == 2
    assert "also an input" in capsys.readouterr().err
    assert_files_are_unchanged()


def test_convert_rejects_second_positional_argument():
    with pytest.raises(SystemExit, match="2"):
        main(["convert", "mine.tsv", "theirs.tsv"])
    assert_files_are_unchanged()


def test_earlier_result_is_replaced_although_option_value_names_its_directory():
    assert main(["convert", "mine.tsv", "--format", "tsv", "-o", "tsv/earlier.tsv"]) == 0
    assert Path("tsv/earlier.tsv").read_text().startswith("SrcEntity")


@pytest.mark.parametrize(("path", "message"), [("mine.tsv", "also an input"), ("./new.tsv", "two outputs")])
def test_arguments_of_new_command_are_checked_without_registration(path, message):
    arguments = argparse.Namespace(tables=["mine.tsv"], output="new.tsv", joined=OutputPath(path))
    with pytest.raises(InputError, match=message):
        check_outputs(arguments)
