"""The settings, resolved into the parameters of each stage."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from melt_plugin.alignment.provenance import build_run_metadata
from melt_plugin.common.errors import InputError
from melt_plugin.common.settings import Settings
from melt_plugin.common.view_registry import MECHANISMS, VIEWS, Mechanisms
from melt_plugin.judge import Judge
from melt_plugin.matching.selection.policy import DEFAULT_THRESHOLD, SelectionPolicy
from melt_plugin.roberta_int.manifest import is_correction_model

_SKIPPED_WHEN_FAST = ("transformer", "neighbour", "attribute")
_IGNORED_BY_AMD = ("effort", "model", "background", "without", "judge")
_UNPARTITIONABLE_SETTINGS = (
    *("judge", "subsumption", "rescore", "background"),
    *("source_prefix", "target_prefix", "source_branch", "target_branch"),
)
#: AMD applies its own thresholds, so selection accepts any positive confidence.
_AMD_THRESHOLD = 1e-9


@dataclass(frozen=True)
class PartitionSizes:
    """Tasks with more than `max_unpartitioned` instances, both sides together, are partitioned."""

    max_unpartitioned: int
    #: The number of one side's instances in a partition.
    partition: int


PARTITION_SIZES = PartitionSizes(max_unpartitioned=100_000, partition=20_000)


@dataclass(frozen=True, kw_only=True)
class Plan(Settings):
    """The user's settings, and the values derived from several of them."""

    judge: Judge | None = None
    #: The directory of a trained model that corrects the default scores. `model` is then None.
    correction_model: str | None
    languages: tuple[str | None, str | None]
    #: Per graph, the user's choice of the attributes that name its records.
    name_attributes: tuple[Sequence[str], Sequence[str]]
    views: tuple[str, ...]
    mechanisms: Mechanisms
    #: The number of candidates per entity from name vectors.
    candidate_count: int
    #: The transformer encodes every name and context, without a budget.
    encode_all: bool
    #: Run a trial pass to learn a correction from the seeds.
    learn_from_seeds: bool
    policy: SelectionPolicy
    #: None if the settings require all instances in one process, regardless of their number.
    partition_sizes: PartitionSizes | None
    #: The provenance metadata of the result.
    metadata: Mapping[str, str]
    #: Return the `Analysis`, with the rejected pairs and all contributions, instead of the alignment.
    keep_evidence: bool = False
    #: Both inputs are tables of records, which `link_tables` scores without the encoder.
    links_tables: bool = False

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        """Resolve `settings`. Raise InputError for a setting that the method would ignore."""
        amd, fast = settings.method == "amd", settings.effort == "fast"
        for name in _IGNORED_BY_AMD if amd else ():
            if getattr(settings, name) != getattr(Settings, name):
                raise InputError(
                    f"method amd has no use for --{name}; leave it out, or use the default method"
                )
        if settings.ray is not None and settings.judge is not None:
            raise InputError("a judge is not sent to Ray's workers; leave out --ray or --judge")
        disabled = {*settings.without, *(_SKIPPED_WHEN_FAST if fast else ())}
        keep_all = settings.rescore and settings.threshold is None
        model = settings.model
        is_correction = model is not None and is_correction_model(Path(model))
        unpartitioned = amd or is_correction or settings.effort == "best"
        unpartitioned |= any(getattr(settings, name) for name in _UNPARTITIONABLE_SETTINGS)
        if settings.ray is not None and model is not None and Path(model).is_dir():
            model = str(Path(model).absolute())
        judge = None if "judge" in disabled else _create_judge(settings)
        return cls(
            **vars(replace(settings, model=None if is_correction else model, judge=judge)),
            correction_model=model if is_correction else None,
            languages=(settings.source_language, settings.target_language),
            name_attributes=(settings.source_name, settings.target_name),
            views=tuple(view_spec.name for view_spec in VIEWS if view_spec.name not in disabled),
            mechanisms=Mechanisms(**{name.replace("-", "_"): name not in disabled for name in MECHANISMS}),
            candidate_count=4 if fast else 8,
            encode_all=settings.effort == "best",
            learn_from_seeds=not fast,
            policy=SelectionPolicy(
                decision_threshold=_AMD_THRESHOLD if amd else DEFAULT_THRESHOLD,
                threshold=0 if keep_all else settings.threshold,
                one_to_one=settings.one_to_one,
                repair=settings.repair and not keep_all,
            ),
            partition_sizes=None if unpartitioned else PARTITION_SIZES,
            metadata=build_run_metadata(settings),
        )


def _create_judge(settings: Settings) -> Judge | None:
    """Return the judge that `settings` configure, or None. Raise InputError for an invalid combination."""
    judge, model = settings.judge, settings.judge_model
    if isinstance(judge, str):
        from melt_plugin.judge.llm_client import ChatJudge

        if not model:
            raise InputError("the judge's server needs a model; name it with --judge-model")
        return ChatJudge(judge, model, cache=settings.cache)
    if model is not None:
        raise InputError("--judge-model has no server; give its URL with --judge")
    if judge is not None and not callable(judge):
        raise InputError(f"the judge is a {type(judge).__name__}; give a function, or a URL as a string")
    return judge
