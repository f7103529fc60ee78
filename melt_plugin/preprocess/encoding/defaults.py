"""The encoder used when the user names none."""

from typing import NamedTuple

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/LaBSE"
MONOLINGUAL_MODEL = "minishlab/potion-multilingual-128M"
#: Terms of a smaller vocabulary in one language are encoded by LaBSE, which knows more synonyms.
MIN_STATIC_TERM_COUNT = 2000


class PinnedRevision(NamedTuple):
    """One commit of a model, so that an upload to the hub cannot change a result."""

    revision: str
    #: The size in bytes of each required file. With these, a run need not import the hub client.
    file_sizes: dict[str, int]


DEFAULT_MODELS = {
    ENGLISH_MODEL: PinnedRevision(
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        {
            "1_Pooling/config.json": 190,
            "config.json": 612,
            "config_sentence_transformers.json": 116,
            "model.safetensors": 90_868_376,
            "modules.json": 349,
            "sentence_bert_config.json": 53,
            "tokenizer.json": 466_247,
            "tokenizer_config.json": 350,
        },
    ),
    MULTILINGUAL_MODEL: PinnedRevision(
        "836121a0533e5664b21c7aacc5d22951f2b8b25b",
        {
            "1_Pooling/config.json": 190,
            "2_Dense/config.json": 114,
            "2_Dense/model.safetensors": 2_362_528,
            "config.json": 804,
            "config_sentence_transformers.json": 122,
            "model.safetensors": 1_883_734_344,
            "modules.json": 461,
            "sentence_bert_config.json": 53,
            "tokenizer.json": 9_621_556,
            "tokenizer_config.json": 397,
        },
    ),
    MONOLINGUAL_MODEL: PinnedRevision(
        "73908c3438cf03b6a01bcb9611d62b23d0726f08",
        {
            "config.json": 271,
            "model.safetensors": 512_361_560,
            "tokenizer.json": 18_616_131,
            "tokenizer_config.json": 1898,
        },
    ),
}


def choose_model(*, english: bool, monolingual: bool = False) -> str:
    """`monolingual` selects the static model, which is far cheaper than LaBSE and cannot translate."""
    if english:
        return ENGLISH_MODEL
    return MONOLINGUAL_MODEL if monolingual else MULTILINGUAL_MODEL
