"""The training hyperparameters, and the named presets."""

import math
from dataclasses import dataclass, field, fields
from typing import Any

from melt_plugin.common.errors import InputError

#: In the order of formula 8.
VIEWS = ("name", "neighbour", "attention", "attribute")
SWITCHES = (*VIEWS, "relation-mask", "attribute-mask", "multi-hop")


def _define_option(default: Any, help_text: str, *, minimum: float = 1, choices: tuple[str, ...] = ()) -> Any:
    return field(default=default, metadata={"meaning": help_text, "least": minimum, "choices": choices})


@dataclass(frozen=True, kw_only=True)
class TrainingConfig:
    """The defaults are the paper's Table 2 and, for values that it omits, BERT-INT's published settings."""

    encoder: str = _define_option(
        "hfl/chinese-roberta-wwm-ext", "the Hugging Face name or directory to start from"
    )
    text: str = _define_option("name", "the text that represents an entity", choices=("name", "description"))
    tokens: int = _define_option(128, "the maximum number of tokens per text", minimum=3)
    width: int = _define_option(300, "the width of the projection")
    seed: int = _define_option(0, "seeds the weights and the sampling", minimum=0)
    held_out: float = _define_option(
        0.0, "the fraction of links held out to learn a correction to the default", minimum=0
    )

    encoder_epochs: int = _define_option(5, "passes over the links in stage one", minimum=0)
    encoder_batch: int = _define_option(12, "links a step in stage one")
    encoder_rate: float = _define_option(1e-5, "the learning rate of stage one", minimum=0)
    encoder_margin: float = _define_option(3.0, "the margin of stage one", minimum=0)
    encoder_negatives: int = _define_option(2, "negatives for each link in stage one")
    nearest: int = _define_option(128, "how many nearest entities a negative is drawn from")
    negative_pool: str = _define_option(
        "all", "the entities that can be negatives", choices=("all", "training")
    )
    layers: int = _define_option(0, "tune only this many top layers; 0 tunes the whole encoder", minimum=0)

    without: tuple[str, ...] = _define_option((), "switch off", choices=SWITCHES)
    candidates: int = _define_option(50, "candidates for each source")
    longest: int = _define_option(250, "the maximum number of neighbours or values of an entity")
    name_value: str = _define_option("no", "count the name as an attribute value", choices=("no", "yes"))
    heads: int = _define_option(4, "attention heads")
    hidden: int = _define_option(11, "hidden units of the scorer")
    scorer_epochs: int = _define_option(200, "passes over the links in stage two")
    scorer_batch: int = _define_option(25, "links a step in stage two")
    scorer_rate: float = _define_option(5e-4, "the learning rate of stage two", minimum=0)
    scorer_margin: float = _define_option(1.0, "the margin of stage two", minimum=0)
    scorer_negatives: int = _define_option(5, "negatives for each link in stage two")

    def __post_init__(self) -> None:
        for option in fields(self):
            value, name = getattr(self, option.name), option.name.replace("_", "-")
            minimum, choices = option.metadata["least"], option.metadata["choices"]
            if isinstance(option.default, int | float) and not minimum <= value < math.inf:
                raise InputError(f"{name} {value} is out of range; give a number of at least {minimum}")
            for choice in value if isinstance(value, tuple) else [value]:
                if choices and choice not in choices:
                    raise InputError(f"{name}: unknown choice {choice!r}; choose from {', '.join(choices)}")
        if self.held_out >= 1:
            raise InputError(f"held-out {self.held_out} leaves no links to train on; give a fraction below 1")
        if not self.views:
            raise InputError(f"every view is switched off; keep at least one of {', '.join(VIEWS)}")

    @property
    def views(self) -> tuple[str, ...]:
        return tuple(view for view in VIEWS if view not in self.without)


PRESETS = {
    # The paper's model, reduced to train on a CPU. With an empty `encoder`, the graphs' languages select one.
    "light": TrainingConfig(
        encoder="",
        held_out=0.2,
        tokens=32,
        encoder_epochs=2,
        encoder_batch=32,
        encoder_rate=3e-5,
        nearest=8,
        negative_pool="training",
        layers=6,
        longest=32,
        scorer_epochs=30,
        scorer_batch=100,
        scorer_rate=2e-3,
    ),
    "roberta-int": TrainingConfig(),
    "bert-int": TrainingConfig(
        encoder="google-bert/bert-base-multilingual-cased",
        text="description",
        without=("attention", "relation-mask", "attribute-mask", "multi-hop"),
        longest=50,
        name_value="yes",
    ),
}
