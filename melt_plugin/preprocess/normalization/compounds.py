"""Splitting of compounds that one graph writes as one word and the other as several."""

from collections import Counter

_MIN_PART_LENGTH = 3


def split_compounds(own_words: set[str], other_words: set[str], *, english: bool) -> dict[str, str]:
    """Map each compound in `own_words` to its split form: "trainstation" to "train station".

    A compound is a word absent from `other_words` whose parts occur in either set.
    """
    vocabulary = {word for word in own_words | other_words if len(word) >= _MIN_PART_LENGTH}
    if not english:
        # The first part of a German or Dutch compound is often no word, but begins other compounds too.
        prefix_counts = Counter(
            word[:split_index]
            for word in own_words
            for split_index in range(4, len(word) - 3)
            if word[split_index:] in vocabulary
        )
        vocabulary |= {prefix for prefix, count in prefix_counts.items() if count >= 2}
    splits = {}
    for word in own_words:
        if 7 <= len(word) <= 40 and word not in other_words:
            parts = _split_word(word, vocabulary, 3)
            long_parts = [part for part in parts if len(part) > _MIN_PART_LENGTH]
            if any(part in other_words for part in long_parts) or (
                not english and parts and long_parts == parts
            ):
                splits[word] = " ".join(parts)
    return splits


def _split_word(word: str, vocabulary: set[str], max_parts: int) -> list[str]:
    """Split `word` into the fewest `vocabulary` words, preferring even lengths.

    Return [] if there is no split.
    """
    splits = []
    for split_index in range(_MIN_PART_LENGTH, len(word) - _MIN_PART_LENGTH + 1):
        if word[:split_index] in vocabulary:
            rest = word[split_index:]
            if rest in vocabulary:
                splits.append([word[:split_index], rest])
            elif max_parts > 2 and (tail := _split_word(rest, vocabulary, max_parts - 1)):
                splits.append([word[:split_index], *tail])
    return min(splits, key=lambda parts: (len(parts), -min(map(len, parts))), default=[])
