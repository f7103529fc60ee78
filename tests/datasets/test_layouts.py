"""Loading each entity-alignment layout, and the errors for invalid data sets."""

import shutil

import pytest

from melt_plugin.alignment import Alignment, Correspondence
from melt_plugin.common.errors import InputError
from melt_plugin.datasets import is_dataset, load_dataset
from melt_plugin.graph import Kind

S, T = "http://source.invalid/entity/", "http://target.invalid/entity/"
WORDS = ["ash", "birch", "cedar", "elm", "fir", "larch", "maple", "oak", "pine", "yew"]
OPENEA = {
    "ent_links": "".join(f"{word}\t{word}\n" for word in WORDS),
    "rel_triples_1": "ash\tnear\toak\n",
    "rel_triples_2": "oak\tbeside\tAC/DC: 100%\n",
    "attr_triples_1": 'ash\tborn\t"1950"^^<http://www.w3.org/2001/XMLSchema#gYear>\nash\tsays\t"oui"@fr\n',
    "attr_triples_2": 'oak\tsays\tKolozsv\\u00E1r \\uD83C\\uDF33\noak\tsays\ta\t"b"\noak\tsays\t\n',
}
FOLD = {
    "721_5fold/2/train_links": "oak\toak\nash\tash\n",
    "721_5fold/2/valid_links": "elm\telm\n",
    "721_5fold/2/test_links": "yew\tyew\n",
}
DBP15K = {
    "ent_ids_1": "0\thttp://zh.example/resource/北京\n1\thttp://zh.example/resource/中国\n",
    "ent_ids_2": "2\thttp://en.example/resource/Beijing\n3\thttp://en.example/resource/China\n",
    "rel_ids_1": "0\thttp://zh.example/property/首都\n",
    "triples_1": "1\t0\t0\n",
    "triples_2": "3\t1\t2\n",
    "sup_pairs": "0\t2\n",
    "ref_pairs": "1\t3\n",
}


@pytest.fixture
def write_dataset(tmp_path):
    def write_files(files, name="set", **options):
        for file, text in files.items():
            (tmp_path / name / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name / file).write_text(text, **{"encoding": "utf-8", **options})
        return tmp_path / name

    return write_files


def normalize_dataset(dataset):
    graphs = [
        (g.iris, g.texts, g.edges.tolist(), g.attributes.tolist()) for g in (dataset.source, dataset.target)
    ]
    return graphs, dataset.train, dataset.validation, dataset.test


def test_linked_entities_are_matchable_instances_in_their_graph(write_dataset):
    dataset = load_dataset(write_dataset(OPENEA))
    assert dataset.links == [(S + word, T + word) for word in WORDS]
    for side, graph in enumerate((dataset.source, dataset.target)):
        indices = [graph.find(link[side]) for link in dataset.links]
        assert graph.matchable[indices].all()
        assert set(graph.kinds[indices]) == {Kind.INSTANCE}


def test_literal_values_and_identifiers_are_decoded(write_dataset):
    dataset = load_dataset(write_dataset(OPENEA))
    values = [
        {graph.texts[text] for text in graph.attributes[:, 2]} for graph in (dataset.source, dataset.target)
    ]
    assert values == [{"1950", "oui"}, {"Kolozsvár 🌳", 'a\t"b"'}]
    assert "AC/DC: 100%" in dataset.target.texts


def test_dataset_without_split_gets_seeded_split(write_dataset):
    directory = write_dataset(OPENEA)
    dataset = load_dataset(directory)
    assert (len(dataset.train), len(dataset.test)) == (3, 7)
    assert load_dataset(directory).train == dataset.train != load_dataset(directory, seed=1).train


def test_predefined_split_is_used_unless_train_share_is_given(write_dataset):
    directory = write_dataset(OPENEA | FOLD)
    dataset = load_dataset(directory, fold=2)
    assert dataset.train == [(S + "ash", T + "ash"), (S + "oak", T + "oak")]
    assert (dataset.validation, dataset.test) == ([(S + "elm", T + "elm")], [(S + "yew", T + "yew")])
    assert load_dataset(directory, fold=2, train_share=1).train == dataset.links


def test_dbp15k_ids_resolve_to_iris(write_dataset):
    dataset = load_dataset(write_dataset(DBP15K))
    assert dataset.train == [("http://zh.example/resource/北京", "http://en.example/resource/Beijing")]
    assert dataset.test == [("http://zh.example/resource/中国", "http://en.example/resource/China")]
    assert [dataset.source.iris[node][-2:] for node in dataset.source.edges[0]] == ["中国", "首都", "北京"]
    assert len(dataset.target.edges) == 1


@pytest.mark.parametrize("files", [OPENEA, DBP15K])
def test_zip_and_windows_text_load_same_as_plain_directory(write_dataset, tmp_path, files):
    expected = normalize_dataset(load_dataset(write_dataset(files)))
    archive = shutil.make_archive(tmp_path / "archive", "zip", tmp_path, "set")
    assert is_dataset(archive)
    assert normalize_dataset(load_dataset(archive)) == expected
    assert (
        normalize_dataset(load_dataset(write_dataset(files, "windows", encoding="utf-8-sig", newline="\r\n")))
        == expected
    )


def test_missing_triples_file_logs_warning(write_dataset, caplog):
    dataset = load_dataset(
        write_dataset({name: text for name, text in OPENEA.items() if name != "rel_triples_2"})
    )
    assert (len(dataset.links), len(dataset.target.edges)) == (10, 0)
    assert "rel_triples_2 is missing" in caplog.text


def test_two_graphs_and_alignment_load_as_dataset(write_dataset, caplog):
    turtle = {side: "".join(f"<{side}:{w}> a <{side}:Tree> .\n" for w in WORDS) for side in "st"}
    directory = write_dataset({"source.rdf": turtle["s"], "target.rdf": turtle["t"]})
    cells = [Correspondence(f"s:{word}", f"t:{word}") for word in [*WORDS, "absent"]]
    Alignment([*cells, Correspondence("s:ash", "t:oak", "<")]).save(reference := directory / "reference.rdf")
    dataset = load_dataset(reference, source=directory / "source.rdf", target=directory / "target.rdf")
    assert dataset.links == [(f"s:{word}", f"t:{word}") for word in WORDS]
    assert "left out 1 " in caplog.text
    assert normalize_dataset(load_dataset(directory)) == normalize_dataset(dataset)
    assert not is_dataset(directory)
    with pytest.raises(InputError, match="swapped"):
        load_dataset(reference, source=directory / "target.rdf", target=directory / "source.rdf")


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"notes": "x"}, {}, "not a data set"),
        (OPENEA | {"ent_links": "\n"}, {}, "holds no links"),
        (OPENEA | {"rel_triples_1": "a\tb\tc\na b c\n"}, {}, "rel_triples_1: line 2 does not have 3 fields"),
        (OPENEA | {"ent_links": '"ash"\t"ash"\n'}, {}, "mention none of its linked entities"),
        (OPENEA | FOLD, {}, "no fold 1; choose from 2"),
        (OPENEA | FOLD | {"721_5fold/2/test_links": "oak\toak"}, {"fold": 2}, "more than one part"),
        (OPENEA, {"train_share": 30}, "from 0 to 1"),
        (OPENEA, {"source": "a.ttl"}, "both --source and --target"),
        (DBP15K | {"triples_1": "1\t0\t7\n"}, {}, "ent_ids_1: it lacks the id 7"),
        ({"ent_ids_1": DBP15K["ent_ids_1"]}, {}, "ent_ids_2: no such file"),
        ({"a/ent_links": "", "b/ent_links": ""}, {}, r"several data sets \(a, b\)"),
    ],
)
def test_invalid_dataset_raises_input_error(write_dataset, files, options, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write_dataset(files), **options)


def test_non_utf8_file_raises_input_error(write_dataset):
    with pytest.raises(InputError, match="ent_ids_1, line 1: the text is not UTF-8"):
        load_dataset(write_dataset(DBP15K, encoding="gbk"))


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("d-w-15k-v1", (3000, 1500, 10500)),
        ("dbp15k-zh-en", (4500, 0, 10500)),
        ("med-bbk-9k-partial", (2749, 0, 6413)),
    ],
)
def test_published_datasets_have_expected_split_sizes(benchmarks, name, sizes):
    dataset = load_dataset(benchmarks / "entity-alignment" / f"{name}.zip")
    assert (len(dataset.train), len(dataset.validation), len(dataset.test)) == sizes
    assert not any(dataset.target.find(source) for source, _ in dataset.links)
