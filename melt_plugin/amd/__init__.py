"""AgreementMakerDeep (Wang and Cruz, OAEI 2021): a lexical base, and a TransR embedding of the hierarchy."""

from melt_plugin.amd.matcher import match_amd
from melt_plugin.amd.parameters import Parameters

__all__ = ["Parameters", "match_amd"]
