"""The registry of views and mechanisms. It imports no view, so help and settings do not import torch."""

from dataclasses import dataclass, fields


@dataclass(frozen=True)
class ViewSpec:
    #: The name used by `--without`, alignments and explanations.
    name: str
    #: `module.Class` of the `View` in `matching.views`, or None if a pipeline stage fills its columns.
    class_path: str | None
    caption: str


VIEWS = (
    ViewSpec("name", "names.NameView", "what the names mean"),
    ViewSpec("lexical", "names.NameView", "the words of the names"),
    ViewSpec("conflict", "names.NameView", "numbers, signs, negation or word order that disagree"),
    ViewSpec("leftover", "names.NameView", "a word that nothing on the other side explains"),
    ViewSpec("synonyms", "names.NameView", "many names, and none of them equal"),
    ViewSpec(
        "sameness", "word_model_score.WordModelView", "the word model's verdict on how the names differ"
    ),
    ViewSpec(
        "dictionary", "dictionary.DictionaryView", "differing words that the dictionary lists as synonyms"
    ),
    ViewSpec("twins", "exact_matches.ExactMatchView", "each has an exact namesake elsewhere"),
    ViewSpec("crowding", "hubness.HubnessView", "how many other names are as close"),
    ViewSpec("category", "category.CategoryView", "the sort of thing that their ancestors are"),
    ViewSpec("ancestors", "context_evidence.ContextView", "the names of their ancestors"),
    ViewSpec("definition", "context_evidence.ContextView", "what their definitions say"),
    ViewSpec("background", "background.BackgroundView", "a background graph tells them apart"),
    ViewSpec("structure", "structure.StructureView", "neighbours that are matched"),
    ViewSpec(
        "functionality", "functionality.FunctionalityView", "a path of functional relations from a match"
    ),
    ViewSpec("values", "values.ValueView", "values in common"),
    ViewSpec("text", "text.TextView", "the spelling of all their values"),
    ViewSpec("fields", "linkage.FieldView", "fields that agree"),
    ViewSpec("contradiction", "linkage.FieldView", "values that contradict each other"),
    ViewSpec("calibration", "linkage.FieldView", "how many of these records have a partner"),
    ViewSpec("references", "references.ReferenceView", "cross-references in common"),
    ViewSpec("signature", "signature.SignatureView", "domain and range"),
    ViewSpec("direction", "direction.DirectionView", "one property is the other's inverse"),
    ViewSpec("shadowed", "shadowing.ShadowingView", "an archaic or imported duplicate of a regular term"),
    ViewSpec("use", "co_occurrence.CoOccurrenceView", "use on the same entities"),
    ViewSpec("neighbour", "unsupervised_interactions.NeighbourNameView", "the neighbours' names"),
    ViewSpec("attribute", "unsupervised_interactions.AttributeTextView", "the wording of the attributes"),
    ViewSpec("trained", "trained_model.TrainedView", "what training on known links has taught"),
    ViewSpec("judge", None, "the judge's answers, on this pair or on its like"),
)


@dataclass(frozen=True, kw_only=True)
class Mechanisms:
    """The mechanisms other than views that `--without` can disable for ablation."""

    transformer: bool = True
    word_usage: bool = True
    context: bool = True
    head_nouns: bool = True
    compounds: bool = True
    variants: bool = True
    abbreviations: bool = True
    acronyms: bool = True
    trust: bool = True
    thesaurus: bool = True
    discovery: bool = True
    languages: bool = True
    coverage: bool = True
    cardinality: bool = True


MECHANISMS = tuple(field.name.replace("_", "-") for field in fields(Mechanisms))
SWITCHES = (*(spec.name for spec in VIEWS), *MECHANISMS)
