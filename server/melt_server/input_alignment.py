"""Interprets MELT's input alignment. The protocol does not define its meaning, so a mode selects it."""

from melt_plugin.alignment import Alignment, Correspondence

MODES = ("auto", "seeds", "candidates", "ignore")


def split_input_alignment(alignment: Alignment, mode: str) -> tuple[Alignment, Alignment]:
    """Return the seeds, forbidden (%) pairs included, and the candidates. Other relations are dropped."""
    seeds: list[Correspondence] = []
    candidates: list[Correspondence] = []
    for cell in alignment:
        if cell.relation == "%":
            seeds.append(cell)
        elif cell.relation == "=":
            is_seed = mode == "seeds" or (mode == "auto" and cell.confidence >= 1)
            (seeds if is_seed else candidates).append(cell)
    return Alignment(seeds), Alignment(candidates)
