"""Data derived from the inputs and shared by the value views."""

from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.matching.linkage.nearest_records import NearestRecords, propose_record_pairs
from melt_plugin.matching.views.context import ViewContext
from melt_plugin.preprocess.normalization.ngrams import NgramVectors
from melt_plugin.preprocess.normalization.records import RecordGraphs, Records, build_records, collect_values
from melt_plugin.preprocess.normalization.values import Values

#: The hubness assumed where no search has measured it.
_DEFAULT_HUBNESS = 0.15


def _get_record_graphs(context: ViewContext) -> RecordGraphs:
    return RecordGraphs(context.task.graphs, context.task.category)


def build_values(context: ViewContext) -> Values:
    if links := context.table_links:
        return links.records.values
    return collect_values(context.get_cached(_get_record_graphs))


def load_records(context: ViewContext) -> Records:
    if links := context.table_links:
        return links.records
    return build_records(context.get_cached(_get_record_graphs), context.get_cached(build_values))


def build_record_vectors(context: ViewContext) -> NgramVectors:
    records = context.get_cached(load_records)
    return records.build_vectors(records.owner)


def filter_record_pairs(context: ViewContext, pairs: Pairs) -> Pairs:
    """Return the `pairs` of two instances that both have values, unless `table_links` has scored those."""
    has_values = context.get_cached(load_records).described & (context.table_links is None)
    return pairs[has_values[pairs.source] & has_values[pairs.target]]


def find_nearest_records(context: ViewContext) -> NearestRecords:
    partition_context = context.task.partition_context
    if partition_context and partition_context.candidates is not None:
        # Blocking has searched all records, and a partition contains only a few of them.
        pairs, min_hubness = filter_record_pairs(context, partition_context.candidates), _DEFAULT_HUBNESS
    else:
        pairs, min_hubness = propose_record_pairs(context.get_cached(load_records)), 0
    cosine = context.get_cached(build_record_vectors).compute_cosines(pairs.source, pairs.target)
    return NearestRecords.from_cosines(pairs, cosine, context.task.size, min_hubness)
