"""Language detection on untagged names."""

import pytest

from melt_plugin.preprocess.normalization import languages
from small_graphs import build_classes
from turtle_task import build_turtle_task


def detect_tags(directory, names):
    graph = build_turtle_task(directory, build_classes(*names), build_classes("oar")).source
    (tags,) = languages.Languages.from_graphs([graph]).name_tags
    return set(tags[graph.names_matchable])


@pytest.mark.parametrize(
    ("expected", "names"),
    [
        ("fr", "pomme de terre,haricot vert,épinard frais,chou rouge,fromage de chèvre,pâte à tarte"),
        ("nl", "aardappel,sperziebonen,verse spinazie,rode kool,geitenkaas,volkorenbrood"),
        ("zh", "作家,机场,蔬菜,自行车,医院"),
        ("ru", "молоко,собака,железная дорога,больница"),
        ("en", "Ménière disease"),
        ("en", "jalapeño pepper,café table"),
        ("fr", "épinard,crème fraîche,pâté"),
        ("en", "Ada Byron,Kurt Vogel,Mina Okafor,Ravi Shah,Ines Duarte,Jürgen Müller,José García,Yuki Mori"),
    ],
)
def test_language_of_short_list_is_detected(tmp_path, expected, names):
    assert detect_tags(tmp_path, names.split(",")) == {expected}


def test_english_names_with_one_symbol_do_not_load_detector(tmp_path, monkeypatch):
    monkeypatch.delattr(languages, "_load_detector")
    names = [f"water pump {number}" for number in range(1200)]
    assert detect_tags(tmp_path, [*names, "café table", "Ω"]) == {"en", "und"}
