"""Download every default encoder into the image, so that the container needs no network."""

from melt_plugin.preprocess.encoding.defaults import DEFAULT_MODELS
from melt_plugin.preprocess.encoding.hub import fetch_model

for name in DEFAULT_MODELS:
    print(fetch_model(name))
