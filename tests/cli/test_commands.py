"""Options, output streams and exit statuses."""

import json
import os
import subprocess
import sys

import pytest

import melt_plugin
from melt_plugin.alignment import Alignment, Correspondence, read_alignment
from melt_plugin.cli import main
from melt_plugin.common.errors import ModelError
from melt_plugin.common.io.namespaces import OWL
from melt_plugin.common.settings import Settings

CAT, CAR = Correspondence("s:#Cat", "t:#cat"), Correspondence("s:#Car", "t:#Auto")
EXPECTED_ALIGNMENT = Alignment([CAT])


@pytest.fixture
def spy_matcher(monkeypatch):
    """A `Matcher` subclass that records its settings and seeds, and raises `injected_error` if set."""

    class Matcher(melt_plugin.Matcher):
        injected_error = seeds = settings = None

        def __init__(self, settings):
            Matcher.settings = settings
            super().__init__(settings)

        def match(self, source, target, **kwargs):
            return super().match(source, target, **self.record_call(kwargs))

        def analyse(self, source, target, **kwargs):
            return super().analyse(source, target, **self.record_call(kwargs))

        def record_call(self, kwargs):
            if Matcher.injected_error:
                raise Matcher.injected_error
            Matcher.seeds = kwargs.get("seeds")
            return kwargs

    monkeypatch.setitem(vars(melt_plugin), "Matcher", Matcher)
    monkeypatch.setattr("melt_plugin.cli.suite.Matcher", Matcher)
    return Matcher


@pytest.fixture(autouse=True)
def track_directory(tmp_path, monkeypatch):
    for name, cells in (("one", [CAT, CAR]), ("two", [CAT])):
        (case := tmp_path / name).mkdir()
        (case / "source.rdf").write_text(f"<s:#Cat> a <{OWL}Class> . [] <{OWL}imports> <urn:elsewhere> .")
        (case / "target.rdf").write_text(f"<t:#cat> a <{OWL}Class> .")
        Alignment(cells).save(case / "reference.rdf")
    EXPECTED_ALIGNMENT.save(tmp_path / "found.rdf")
    monkeypatch.chdir(tmp_path)
    return tmp_path


MATCH_COMMAND = ["match", "one/source.rdf", "one/target.rdf"]


def test_match_writes_only_alignment_to_stdout(spy_matcher, track_directory, capsys):
    assert main(MATCH_COMMAND) == 0
    out, err = capsys.readouterr()
    (track_directory / "out.rdf").write_text(out)
    assert [(cell.source, cell.target) for cell in read_alignment("out.rdf")] == [(CAT.source, CAT.target)]
    assert "urn:elsewhere, which is not fetched" in err
    assert err.splitlines()[-1].startswith("1 correspondence in ")
    assert spy_matcher.settings == Settings()


def test_match_forwards_options_to_settings(spy_matcher, capsys):
    options = (
        "-o out.rdf --seeds found.rdf --effort fast --threshold 0.7 --one-to-one --no-repair --subsumption "
        "--kinds class,instance --without name --without lexical --source-language en "
        "--background two/target.rdf --source-prefix s: --target-branch t:#cat --quiet "
        "--instance-type s:#Cat --exclude-instance-type t:#cat"
    )
    assert main(MATCH_COMMAND + options.split()) == 0
    assert capsys.readouterr() == ("", "")
    assert read_alignment("out.rdf") == spy_matcher.seeds == EXPECTED_ALIGNMENT
    assert spy_matcher.settings == Settings(
        effort="fast",
        threshold=0.7,
        one_to_one=True,
        repair=False,
        subsumption=True,
        kinds=("class", "instance"),
        without=("name", "lexical"),
        source_language="en",
        background=("two/target.rdf",),
        source_prefix=("s:",),
        target_branch=("t:#cat",),
        instance_types=("s:#Cat",),
        excluded_instance_types=("t:#cat",),
    )


def test_progress_is_shown_when_stderr_is_terminal(spy_matcher, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(MATCH_COMMAND)
    assert "reading 1/2" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ("-o absent/out.rdf", "directory does not exist"),
        ("-o one/target.rdf", "also an input"),
        ("-o found.rdf --seeds found.rdf", "also an input"),
        ("--seeds absent.rdf", "no such file"),
        ("--rescore", "no pairs to score"),
        ("-o found.rdf --candidates found.rdf", "also an input"),
        ("--threshold 70", "out of range"),
        ("--kinds classes", "unknown kind"),
    ],
)
def test_invalid_options_are_rejected_before_matching(options, expected_message, spy_matcher, capsys):
    assert main(MATCH_COMMAND + options.split()) == 2
    out, err = capsys.readouterr()
    assert expected_message in err and err.count("\n") == 1 and not out
    assert spy_matcher.settings is None


def test_usage_error_prints_one_line(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["match", "only-one.rdf"])
    assert capsys.readouterr().err.count("\n") == 1


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt(), 130), (ModelError("no model"), 2)])
@pytest.mark.parametrize("command", [[*MATCH_COMMAND, "-o", "out.rdf"], ["benchmark", "."]])
def test_aborted_run_prints_one_line_and_writes_no_output(
    command, error, status, spy_matcher, track_directory, capsys
):
    spy_matcher.injected_error = error
    assert main(command) == status
    assert capsys.readouterr().err.count("\n") == 1
    assert not (track_directory / "out.rdf").exists()


def test_broken_pipe_exits_silently_with_141():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "melt_plugin", "evaluate", "found.rdf", "found.rdf"]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_evaluate_loads_graphs_from_reference_directory(capsys):
    assert main(["evaluate", "found.rdf", "one/reference.rdf"]) == 0
    assert capsys.readouterr().out.splitlines()[1].split() == [
        "1.000",
        "0.500",
        "0.667",
        "0.000",
        "1",
        "0",
        "1",
    ]


def test_evaluate_warns_of_swapped_sides(capsys):
    Alignment([Correspondence(CAT.target, CAT.source)]).save("swapped.rdf")
    assert main(["evaluate", "swapped.rdf", "found.rdf", "--partial", "--json"]) == 0
    out, err = capsys.readouterr()
    report = json.loads(out)
    assert (report["f1"], report["false_positives"], report["recall_plus"]) == (0, 0, None)
    assert err.startswith("warning: ") and "swapped" in err


def test_benchmark_prints_cases_and_averages(spy_matcher, capsys):
    assert main(["benchmark", "."]) == 0
    rows = [line[2:].split(" | ")[:3] for line in capsys.readouterr().out.splitlines()[2:]]
    assert rows == [
        ["one", "1.000", "0.500"],
        ["two", "1.000", "1.000"],
        ["micro", "1.000", "0.500"],
        ["macro", "1.000", "0.750"],
    ]


def test_benchmark_accepts_single_case(spy_matcher, capsys):
    assert main(["benchmark", "one", "--json", "--ignore-prefix", "s:#Car", "--effort", "fast"]) == 0
    (case,) = json.loads(capsys.readouterr().out)["cases"]
    assert (case["name"], case["f1"], spy_matcher.settings.effort) == ("one", 1, "fast")


def test_failed_case_lowers_benchmark_averages(spy_matcher, track_directory, capsys):
    (track_directory / "one" / "source.rdf").unlink()
    assert main(["benchmark", ".", "--json"]) == 2
    out, err = capsys.readouterr()
    report = json.loads(out)
    assert [case["failed"] for case in report["cases"]] == [True, False]
    assert report["macro"]["recall"] == 0.5
    assert "source.rdf: no such file" in err


@pytest.mark.parametrize("path", ["absent", "found.rdf", "empty"])
def test_benchmark_rejects_path_that_is_not_track(path, track_directory, capsys):
    (track_directory / "empty").mkdir()
    assert main(["benchmark", path]) == 2
    assert "give a directory" in capsys.readouterr().err
