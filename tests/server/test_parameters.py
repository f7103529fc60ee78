"""The parameters file."""

import json

import pytest

from melt_plugin import InputError, Settings
from melt_server.parameters import MELT_PREFIX, Parameters, read_parameters

OPERATOR_SETTINGS = Settings(model="the-operators", device="cpu")


@pytest.fixture
def parse_parameters(tmp_path):
    def parse_text(text):
        (tmp_path / "parameters.rdf").write_text(text, encoding="utf-8")
        return read_parameters(tmp_path / "parameters.rdf", OPERATOR_SETTINGS, label="parameters")

    return parse_text


def test_values_tagged_with_java_classes_are_read_as_plain_data(parse_parameters):
    text = """other.file: !!java.io.File '/data/words.txt'
other.bean: !!org.example.Matcher$Options {depth: 3, url: !!java.net.URL {}}
other.list: !!org.example.Words [a, b]
robint.effort: !!org.example.Effort 'fast'"""
    assert parse_parameters(text).settings.effort == "fast"


def test_every_key_is_applied_to_settings(parse_parameters):
    parameters = {
        MELT_PREFIX + "matchingClasses": True,
        MELT_PREFIX + "matchingObjectProperties": False,
        MELT_PREFIX + "matchingDataProperties": "false",
        MELT_PREFIX + "matchingRDFProperties": False,
        MELT_PREFIX + "matchingInstanceTypes": ["urn:b", "urn:a"],
        MELT_PREFIX + "nonMatchingInstanceTypes": ["urn:c"],
        MELT_PREFIX + "sourceLanguage": "zh",
        MELT_PREFIX + "targetLanguage": "en",
        "robint.method": "roberta-int",
        "robint.effort": "fast",
        "robint.threshold": 1e-05,
        "robint.inputAlignment": "candidates",
        "robint.returnSeeds": False,
        "robint.oneToOne": "true",
        "robint.repair": False,
        "robint.subsumption": True,
    }
    expected = Settings(
        model="the-operators",
        device="cpu",
        kinds=("class", "instance"),
        instance_types=("urn:a", "urn:b"),
        excluded_instance_types=("urn:c",),
        source_language="zh",
        target_language="en",
        effort="fast",
        threshold=1e-05,
        rescore=True,
        return_seeds=False,
        one_to_one=True,
        repair=False,
        subsumption=True,
    )
    assert parse_parameters(json.dumps(parameters, indent="\t")) == Parameters(expected, "candidates")


@pytest.mark.parametrize("text", ["", "{}", "# nothing", '{"model": "mine", "device": "cuda"}', "1: 2"])
def test_unrelated_keys_are_ignored(parse_parameters, text):
    assert parse_parameters(text) == Parameters(OPERATOR_SETTINGS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("robint.effort=fast", "not a JSON or YAML map"),
        ("[1, 2]", "not a JSON or YAML map"),
        ('{"robint.effort": ', "not a JSON or YAML map"),
        ("robint.effort: !!python/name:os.getcwd", "not a JSON or YAML map"),
        ("#" * (2 << 20), "larger than 1 MiB"),
        ("robint.treshold: 0.5", "unknown key 'robint.treshold'"),
        ("robint.threshold: high", "robint.threshold must be a number"),
        ("robint.threshold: .nan", "out of range"),
        ("robint.effort: utmost", "unknown effort"),
        ("robint.inputAlignment: [seeds]", "must be one of auto, seeds"),
        (f"{MELT_PREFIX}matchingClasses: maybe", "must be true or false"),
        (f"{MELT_PREFIX}matchingInstanceTypes: urn:a", "must be a list"),
        (f"{MELT_PREFIX}sourceLanguage: no", "must be a string"),
    ],
    ids=lambda value: value[-30:],
)
def test_invalid_parameters_raise_specific_error(parse_parameters, text, message):
    with pytest.raises(InputError, match=message):
        parse_parameters(text)


def test_amd_ignores_operator_encoder(parse_parameters):
    assert parse_parameters('{"robint.method": "amd"}').settings == Settings(method="amd", device="cpu")


def test_candidates_mode_uses_default_threshold(parse_parameters):
    assert parse_parameters('{"robint.inputAlignment": "candidates"}').settings.threshold == 0.5
