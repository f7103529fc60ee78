"""Model options and logging shared by robint-server and robint-melt."""

import logging
from argparse import ArgumentParser, Namespace

from melt_plugin.common.settings import DEVICES, Settings


def add_model_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model", metavar="NAME_OR_DIRECTORY", help="the encoder (default: chosen by the inputs' languages)"
    )
    parser.add_argument("--device", choices=DEVICES, default="auto", help="where it runs (default: auto)")
    parser.add_argument("--cache", action="store_true", help="keep callers' vectors and indexes on disk")
    parser.add_argument("--ray", metavar="ADDRESS", help="match on Ray: local, or a cluster's HOST:PORT")


def get_operator_settings(arguments: Namespace) -> Settings:
    return Settings(model=arguments.model, device=arguments.device, cache=arguments.cache, ray=arguments.ray)


def log_to_stderr() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    for package in ("melt_plugin", "melt_server"):
        logging.getLogger(package).setLevel(logging.INFO)
