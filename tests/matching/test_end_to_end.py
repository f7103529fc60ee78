import pickle
import random
import re
from dataclasses import FrozenInstanceError, replace

import pytest
import rdflib
import torch

import melt_plugin
from melt_plugin import Alignment, Correspondence, InputError, Matcher, ModelError, Settings
from melt_plugin.common.settings import EFFORTS
from melt_plugin.common.view_registry import SWITCHES
from melt_plugin.evaluate import evaluate
from melt_plugin.matching.scoring.iterations import IterativeScorer

LIBRARY, SHOP = "http://example.org/library#", "http://example.org/bookshop#"
EXPECTED_TEXT = (
    "Publication C01, Book C02, Novel C03, Cookbook C04, Periodical C05, Person C06, Author C07, "
    "Organisation C09, Publisher C10, hasAuthor P01, publishedBy P02, title P03, isbn P04, "
    "austen W01, shelley W02, b1 S02, b2 S01"
)
EXPECTED_PAIRS = set(EXPECTED_TEXT.split(", "))


def get_local_name_pairs(alignment):
    return {f"{cell.source.removeprefix(LIBRARY)} {cell.target.removeprefix(SHOP)}" for cell in alignment}


def make_correspondences(*pairs, relation="="):
    return [Correspondence(LIBRARY + p.split()[0], SHOP + p.split()[1], relation) for p in pairs]


def test_example_matches_classes_properties_and_instances(examples):
    alignment = melt_plugin.match(*examples)
    assert get_local_name_pairs(alignment) == EXPECTED_PAIRS
    assert all(0.5 <= cell.confidence < 1 and {"name", "lexical"} <= set(cell.views) for cell in alignment)
    assert any(cell.views.get("structure", 0) > 0 for cell in alignment)


@pytest.mark.parametrize(
    "settings",
    [{"effort": effort} for effort in EFFORTS] + [{"without": name} for name in SWITCHES],
    ids=str,
)
def test_easy_pairs_match_with_every_effort_and_ablation(examples, settings):
    alignment = melt_plugin.match(*examples, **settings)
    assert {"Book C02", "Person C06", "isbn P04", "austen W01"} <= get_local_name_pairs(alignment)
    assert len(get_local_name_pairs(alignment) - EXPECTED_PAIRS) <= 1
    assert not any(settings.get("without") in cell.views for cell in alignment)


def test_output_is_independent_of_triple_order(examples, tmp_path):
    files = set()
    for seed in range(3):
        for path in examples:
            lines = rdflib.Graph().parse(path).serialize(format="nt").splitlines()
            random.Random(seed).shuffle(lines)
            (tmp_path / path.name).write_text("\n".join(lines), encoding="utf-8")
        files.add(melt_plugin.match(*(tmp_path / path.name for path in examples)).to_xml())
    assert files == {melt_plugin.match(*examples).to_xml()}


def test_in_memory_graphs_give_same_alignment_as_files(examples):
    graphs = [rdflib.Graph().parse(path) for path in examples]
    assert melt_plugin.match(*graphs) == melt_plugin.match(*examples)


def test_matching_graph_with_itself_returns_identity(examples):
    alignment = melt_plugin.match(examples[0], examples[0])
    assert all(cell.source == cell.target for cell in alignment)
    assert len(alignment) == alignment.counts["shared IRIs"] == 21


def test_matching_copy_in_other_namespace_returns_identity(examples, tmp_path):
    copy = tmp_path / "copy.ttl"
    copy.write_text(examples[0].read_text(encoding="utf-8").replace(LIBRARY, SHOP), encoding="utf-8")
    pairs = get_local_name_pairs(melt_plugin.match(examples[0], copy))
    assert len(pairs) == 21
    assert all(len(set(pair.split())) == 1 for pair in pairs)


def test_seeds_are_returned_and_forbidden_pairs_are_excluded(examples):
    seeds = Alignment(
        make_correspondences("Librarian C08", "Novel C04") + make_correspondences("Book C02", relation="%")
    )
    alignment = melt_plugin.match(*examples, seeds=seeds, threshold=0.9)
    assert {"Librarian C08", "Novel C04"} <= get_local_name_pairs(alignment)
    assert not {"Book C02", "Novel C03", "Cookbook C04"} & get_local_name_pairs(alignment)
    assert alignment.counts["seeds"] == 2
    assert "Novel C04" not in get_local_name_pairs(
        melt_plugin.match(*examples, seeds=seeds, return_seeds=False)
    )


def test_rescore_returns_all_candidates_unless_threshold_is_set(examples):
    candidate_pairs = ("Author C07", "Author C08", "Author P01")
    candidates = Alignment(make_correspondences(*candidate_pairs))
    alignment = Matcher(Settings(rescore=True)).match(*examples, candidates=candidates)
    assert get_local_name_pairs(alignment) == set(candidate_pairs)
    thresholded = Matcher(Settings(rescore=True, threshold=0.5)).match(*examples, candidates=candidates)
    assert get_local_name_pairs(thresholded) == {"Author C07"}


@pytest.mark.parametrize(
    "ignored",
    [{"without": "name"}, {"background": "third.ttl"}, {"effort": "best"}, {"model": "folder"}],
    ids=str,
)
def test_amd_rejects_unsupported_setting(ignored):
    with pytest.raises(InputError, match=f"no use for --{next(iter(ignored))}"):
        Matcher(Settings(method="amd", **ignored))


def test_view_score_is_absent_for_inapplicable_pairs(examples):
    for cell in melt_plugin.match(*examples):
        assert ("signature" in cell.views) == (cell.kind == "property")


def test_iteration_resumes_from_pickled_task_and_state(examples):
    analysis = Matcher().analyse(*examples)
    scorer = IterativeScorer(analysis.context, analysis.constraints)
    state = scorer.run_iteration(scorer.create_initial_state())
    before = pickle.dumps(state)
    expected = scorer.run_iteration(state)
    task = pickle.loads(pickle.dumps(analysis.task))
    restored_scorer = IterativeScorer(replace(analysis.context, task=task), analysis.constraints)
    assert torch.equal(restored_scorer.run_iteration(pickle.loads(before)).belief, expected.belief)
    assert torch.equal(pickle.loads(before).belief, state.belief)
    for frozen in (task, state):
        with pytest.raises(FrozenInstanceError):
            frozen.device = None


def test_kind_type_and_branch_filters_limit_alignment(examples):
    assert get_local_name_pairs(melt_plugin.match(*examples, kinds="data-property")) == {
        "title P03",
        "isbn P04",
    }
    people = {"kinds": "instance", "instance_types": [LIBRARY + "Person", SHOP + "C06"]}
    assert get_local_name_pairs(melt_plugin.match(*examples, **people)) == {"austen W01", "shelley W02"}
    others = {"kinds": "instance", "excluded_instance_types": LIBRARY + "Person"}
    assert get_local_name_pairs(melt_plugin.match(*examples, **others)) == {"b1 S02", "b2 S01"}
    branch = melt_plugin.match(*examples, source_branch=LIBRARY + "Organisation")
    assert get_local_name_pairs(branch) == {"Organisation C09", "Publisher C10"}


def test_exception_in_progress_callback_cancels_match(examples):
    def cancel_at_reranking(stage, done, total):
        if stage == "reranking":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Matcher().match(*examples, progress=cancel_at_reranking)


def test_all_tensors_are_created_on_configured_device(examples):
    """A tensor created without `device` is on `meta` here, and fails as it would with CUDA tensors."""
    settings = {"device": "cpu", "subsumption": True, "one_to_one": True, "background": examples[:1]}
    expected = melt_plugin.match(*examples, **settings)
    with torch.device("meta"):
        assert melt_plugin.match(*examples, **settings) == expected


def test_float16_vectors_give_same_pairs(examples, monkeypatch):
    monkeypatch.setattr("melt_plugin.preprocess.encoding.vectors.get_vector_dtype", lambda _: torch.float16)
    assert get_local_name_pairs(melt_plugin.match(*examples, without="discovery")) >= EXPECTED_PAIRS


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_cuda_device_without_gpu_raises_input_error(examples):
    with pytest.raises(InputError, match="--device cpu"):
        melt_plugin.match(*examples, device="cuda")


def test_invalid_model_directory_raises_model_error(examples, tmp_path):
    with pytest.raises(ModelError, match=f"{re.escape(str(tmp_path))}: it cannot be loaded"):
        melt_plugin.match(*examples, model=str(tmp_path))


def test_alignment_is_independent_of_opaque_iris(benchmarks, tmp_path):
    case = benchmarks / "anatomy" / "mouse-human"
    rng, renamed = random.Random(0), {}

    def rename_iris(text):
        return re.sub(
            r"(?<=#)(MA|NCI)_C?\d+", lambda m: renamed.setdefault(m[0], f"x{rng.getrandbits(64):016x}"), text
        )

    for name in ("source.rdf", "target.rdf"):
        (tmp_path / name).write_text(rename_iris((case / name).read_text(encoding="utf-8")), encoding="utf-8")
    before, after = (melt_plugin.match(f / "source.rdf", f / "target.rdf") for f in (case, tmp_path))
    assert evaluate(before, case / "reference.rdf").f1 > 0.92
    assert {(rename_iris(c.source), rename_iris(c.target)) for c in before} == {
        (c.source, c.target) for c in after
    }


@pytest.mark.parametrize("other", ["conference/cmt-ekaw", "digital-humanities/cult1_idai-parthenos"])
def test_unrelated_ontologies_give_at_most_two_matches(benchmarks, other):
    mouse = benchmarks / "anatomy" / "mouse-human" / "source.rdf"
    assert len(melt_plugin.match(mouse, benchmarks / other / "target.rdf")) <= 2
