"""Searches the scorer's weights on cached features, and scores each family of tracks left out of the search.

    python benchmarks/fit_parameters.py FIELD_DIRECTORY [--cache DIRECTORY] [--only TRACK,...] [--seed 0]

Each track is matched once, and its last iteration's features are cached. The log-odds are linear in the
weights, so a trial only repeats belief propagation: it omits further iterations, duplicates and repair.
Delete the cache after changing a view or its parameters.
"""

import argparse
import random
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from melt_plugin import Alignment, Correspondence, Matcher, Settings
from melt_plugin.cli.suite import read_tracks
from melt_plugin.compute.tensors.pairs import Pairs
from melt_plugin.evaluate import evaluate
from melt_plugin.matching.scoring import parameters
from melt_plugin.matching.scoring.belief_propagation import propagate_beliefs
from melt_plugin.matching.scoring.scorer import compute_contributions

CATEGORIES = ("classes", "properties", "instances")
#: Wrong pairs with lower log-odds are not cached.
MIN_LOG_ODDS = -7
#: The standard deviation of a trial's change to the logarithm of a weight.
STEP_SIZE = 0.25
#: The loss in mean F1 per squared logarithm of a weight's factor.
REGULARIZATION = 0.002


@dataclass(frozen=True)
class Sample:
    """A track's candidates. `terms` has shape (pairs, weights): what each weight adds to `log_odds`."""

    pairs: Pairs
    log_odds: torch.Tensor
    terms: torch.Tensor
    is_right: torch.Tensor
    is_wrong: torch.Tensor
    reference_size: int

    def compute_f1(self, factors, *, smooth=False):
        """Return F1 with each weight times its factor. If `smooth`, a pair counts by its belief."""
        log_odds = self.log_odds + self.terms @ (factors - 1)
        belief = propagate_beliefs(self.pairs, log_odds, int(self.pairs.target.max()) + 1)
        predicted = (2 * belief.logit()).sigmoid() if smooth else (belief >= 0.5).float()
        hits, errors = predicted[self.is_right].sum(), predicted[self.is_wrong].sum()
        return float(2 * hits / (hits + errors + self.reference_size))


def list_weights():
    """Return, by name, each distinct number of the weight table, as a `Weight` and its categories."""
    table = parameters.WEIGHTS | {"bias": parameters.BIAS, "coverage": parameters.COVERAGE_WEIGHT}
    weights = {}
    for column, weight in table.items():
        if all(weight is not other for other, _ in weights.values()):
            for value in dict.fromkeys(filter(None, (getattr(weight, name) for name in CATEGORIES))):
                categories = [name for name in CATEGORIES if getattr(weight, name) == value]
                weights[f"{column} ({', '.join(categories)})"] = weight, categories
    return weights


def compute_terms(run):
    """Return each weight's term in the log-odds of `run`: their change if the weight is doubled."""
    state, context = run.state, run.scorer.context

    def compute_log_odds(weight, categories, factor):
        original = replace(weight)
        vars(weight).update({name: factor * getattr(weight, name) for name in categories})
        table = compute_contributions(state.features, context.views, context.task.category, state.coverage)
        vars(weight).update(vars(original))
        return sum(table.columns.values())

    baseline = compute_log_odds(parameters.BIAS, (), 1)
    return torch.stack([compute_log_odds(*entry, 2) - baseline for entry in list_weights().values()], dim=1)


def collect_sample(track):
    """Match each case of `track`, and concatenate their candidates with disjoint entity ids."""
    tables, entity_count, reference_size = [], 0, 0
    for case in track.cases:
        analysis = Matcher(Settings(device="cpu")).analyse(case.source, case.target, seeds=case.seeds)
        state, iris = analysis.scoring_run.state, analysis.task.iris
        ids = zip(state.pairs.source.tolist(), state.pairs.target.tolist(), strict=True)
        cells = [(iris[source], iris[target], "=") for source, target in ids]
        evaluation = evaluate(
            Alignment([Correspondence(*cell) for cell in cells]),
            case.read_reference(),
            partial=track.partial or track.is_dataset,
            ignore_prefixes=track.ignore_prefix,
        )
        is_right, is_wrong = (
            torch.tensor([cell in group for cell in cells])
            for group in (evaluation.true_positives, evaluation.false_positives)
        )
        codes = state.pairs.codes + (entity_count << 32 | entity_count)
        columns = codes, state.log_odds, compute_terms(analysis.scoring_run), is_right, is_wrong
        tables.append([column[is_right | (state.log_odds > MIN_LOG_ODDS)] for column in columns])
        entity_count += analysis.task.size
        reference_size += len(evaluation.true_positives) + len(evaluation.false_negatives)
    return *map(torch.cat, zip(*tables, strict=True)), reference_size


def load_sample(track, cache_directory):
    path = cache_directory / f"{track.name}.pt"
    if not path.exists():
        cache_directory.mkdir(parents=True, exist_ok=True)
        torch.save(collect_sample(track), path)
    codes, *columns = torch.load(path)
    return Sample(Pairs(codes), *columns)


def search_factors(samples, trial_count, seed):
    """Return a factor for each weight, by random coordinate search on the mean smooth F1 of `samples`."""
    rng, factors = random.Random(seed), torch.ones(len(list_weights()))
    scores = [sample.compute_f1(factors, smooth=True) for sample in samples]
    for _ in range(trial_count):
        index, trial = rng.randrange(len(factors)), factors.clone()
        trial[index] *= rng.lognormvariate(0, STEP_SIZE)
        trial_scores = [
            sample.compute_f1(trial, smooth=True) if sample.terms[:, index].any() else score
            for sample, score in zip(samples, scores, strict=True)
        ]
        penalty = REGULARIZATION * (trial.log().square().sum() - factors.log().square().sum())
        if (sum(trial_scores) - sum(scores)) / len(samples) > penalty.clamp(min=0):
            factors, scores = trial, trial_scores
    return factors


def print_report(tracks, cache_directory, trial_count, seed):
    samples = {track.name: load_sample(track, cache_directory) for track in tracks}
    fitted = search_factors(list(samples.values()), trial_count, seed)
    print(
        "| Track | Family | Shipped | Searched on all | Searched without its family |\n|---|---|---|---|---|"
    )
    for family in dict.fromkeys(track.family for track in tracks):
        others = [samples[track.name] for track in tracks if track.family != family]
        held_out = search_factors(others, trial_count if others else 0, seed)
        for name in (track.name for track in tracks if track.family == family):
            scores = (samples[name].compute_f1(factors) for factors in (fitted**0, fitted, held_out))
            print(f"| {name} | {family} |", " | ".join(f"{score:.3f}" for score in scores), "|", flush=True)
    print("\n| Weight | Shipped | Searched on all |\n|---|---|---|")
    for (name, (weight, categories)), factor in zip(list_weights().items(), fitted.tolist(), strict=True):
        value = getattr(weight, categories[0])
        print(f"| {name} | {value:g} | {value * factor:.3g} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("field_directory", type=Path)
    parser.add_argument("--cache", type=Path, default=Path("build/features"))
    parser.add_argument("--only", type=lambda names: names.split(","), help="the tracks to use")
    parser.add_argument("--trials", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    options, directory = parser.parse_args(), Path(__file__).parent
    tracks = read_tracks(directory / "tracks.toml") + [
        replace(track, path=options.field_directory / track.path.name)
        for track in read_tracks(directory / "field.toml")
    ]
    tracks = [track for track in tracks if not track.seeded and track.name in (options.only or [track.name])]
    print_report(tracks, options.cache, options.trials, options.seed)


if __name__ == "__main__":
    main()
