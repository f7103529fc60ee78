"""The word model: it aligns the words of two names and classifies the pair by its unmatched words."""
