"""The effect of values, cross-references and signatures on matching."""

import random
from itertools import product

import pytest
from torch import Tensor
from torch.overrides import TorchFunctionMode

from melt_plugin.preprocess.normalization.records import RecordGraphs, build_records, collect_values
from small_graphs import (
    OBO,
    build_class,
    build_identity_cells,
    build_instance_graphs,
    build_instances,
    build_person_rows,
    build_same_name_graphs,
    filter_instance_cells,
)
from turtle_task import build_turtle_task, get_local_name


@pytest.mark.parametrize("count", [4, 10])
def test_last_decimal_digits_distinguish_instances(match, count):
    stops = [{"rdfs:label": "Bus stop", ":latitude": f"52.52{n:02}7"} for n in range(count)]
    assert filter_instance_cells(match(*build_instance_graphs(stops))) == build_identity_cells(count)


@pytest.mark.parametrize("count", [3, 30])
def test_same_name_with_contradicting_values_does_not_match(match, count):
    assert filter_instance_cells(
        match(*build_same_name_graphs(count, born="1988-11-20", card=90807060))
    ) == build_identity_cells(count)


def test_contradiction_outweighs_common_neighbour(match):
    graphs = build_same_name_graphs(30, born="1988-11-20", card=90807060)
    towns = ':ulm rdfs:label "Ulm" ; :in :land . :pau rdfs:label "Pau" ; :in :land .'
    homes = ["".join(f":{side}{n} :home :{('ulm', 'pau')[n % 2]} ." for n in range(31)) for side in "ab"]
    assert filter_instance_cells(
        match(graphs[0] + homes[0] + towns, graphs[1] + homes[1] + towns)
    ) == build_identity_cells(30)


def test_typo_in_one_value_is_not_contradiction(match):
    assert filter_instance_cells(match(*build_same_name_graphs(30, card=55512354))) == build_identity_cells(
        31
    )


@pytest.mark.parametrize("sizes", [(21, 21), (9, 9, 9)])
def test_composite_keys_identify_instances(match, sizes):
    rows = [
        {"rdfs:label": "Wei Zhang"}
        | {f":key{index}": f"{1000 * index + 1900 + n}" for index, n in enumerate(keys)}
        for keys in product(*map(range, sizes))
    ]
    assert filter_instance_cells(match(*build_instance_graphs(rows))) == build_identity_cells(len(rows))


@pytest.mark.parametrize("relation", ["skos:closeMatch", "skos:broadMatch", "skos:relatedMatch"])
def test_inexact_reference_does_not_match(match, relation):
    reference = " <http://purl.obolibrary.org/obo/NCIT_C3113>"
    source = build_class("c1", "glorp", "skos:exactMatch" + reference)
    assert match(source, build_class("c2", "water wheel", "skos:exactMatch" + reference))
    assert not match(source, build_class("c2", "water wheel", relation + reference))


def test_references_to_coarse_vocabulary_do_not_match(match):
    def make_graph(side, last, coarse):
        labels = [*(row["rdfs:label"] for row in build_person_rows(12)), last]
        codes = [n // 2 if coarse else n for n in range(13)]
        rows = enumerate(zip(labels, codes, strict=True))
        return OBO + "".join(
            build_class(f"{side}{n}", text, f'obo:hasDbXref "ICD:{code}"') for n, (text, code) in rows
        )

    for coarse in (False, True):
        assert (
            "a12=b12" in match(make_graph("a", "glorp", coarse), make_graph("b", "water wheel", coarse))
        ) != coarse


def test_values_nested_in_nodes_match_flat_values(match):
    rows = [{":card": row[":card"], ":born": row[":born"]} for row in build_person_rows()]
    target = "".join(
        f':b{n} a :Thing ; :has :n{n}x, :n{n}y . :n{n}x :is "{row[":card"]}" . :n{n}y :is "{row[":born"]}" .'
        for n, row in enumerate(rows)
    )
    assert filter_instance_cells(match(build_instances("a", rows), target)) == build_identity_cells(30)


def test_value_wrapper_node_is_not_record(tmp_path):
    target = ':1000 a :Thing ; :has :1001, :1002 . :1001 :is "carpe diem" . :1002 :city "Ulm" ; :zip 89073 .'
    task = build_turtle_task(tmp_path, build_instances("a", [{":says": "carpe diem"}]), target)
    inputs = RecordGraphs(task.graphs, task.category)
    owners = build_records(inputs, collect_values(inputs)).owner.tolist()
    assert {get_local_name(task, owner) for owner in owners} == {"a0", "1000", "1002"}


class ElementCounter(TorchFunctionMode):
    """Counts the elements that tensor operations output, as a proxy for time and memory."""

    element_count = 0

    def __torch_function__(self, func, types, args=(), kwargs=None):
        result = func(*args, **kwargs or {})
        for output in result if isinstance(result, tuple) else [result]:
            self.element_count += output.numel() if isinstance(output, Tensor) and output._base is None else 0
        return result


def make_many_values(count):
    values = ", ".join(f'"sample {n} of the northern survey"' for n in range(count))
    return [f':{name} a :Thing ; rdfs:label "Survey" ; :note {values} .' for name in ("a0", "b0")]


def make_many_columns(count):
    rng = random.Random(0)
    rows = [{f":has{index}": rng.choice(["true", "false"]) for index in range(count)} for _ in range(100)]
    return build_instance_graphs([row | {"rdfs:label": f"Sample {n}"} for n, row in enumerate(rows)])


def make_many_types(count):
    rng, graphs = (
        random.Random(0),
        list(build_instance_graphs([{"rdfs:label": f"Sample {n}"} for n in range(100)])),
    )
    types = [(n, index) for n in range(100) for index in rng.sample(range(2 * count), count)]
    return [
        graph + "".join(f":{side}{n} a :Sort{index} ." for n, index in types)
        for graph, side in zip(graphs, "ab", strict=True)
    ]


@pytest.mark.parametrize(
    ("graphs", "size", "pairs"),
    [(make_many_values, 500, 1), (make_many_columns, 30, 100), (make_many_types, 20, 100)],
)
def test_tenfold_input_needs_at_most_twelvefold_tensor_elements(match, graphs, size, pairs):
    element_counts = []
    for count in (size, 10 * size):
        with ElementCounter() as counter:
            assert filter_instance_cells(match(*graphs(count))) == build_identity_cells(pairs)
        element_counts.append(counter.element_count)
    assert element_counts[1] <= 12 * element_counts[0]
