"""Command-line arguments that several commands take."""

import argparse

from sycl_suite import statistics
from sycl_suite.errors import UsageError

_MOST_REPEATS = 20_000


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number of 1 or more")
    return int(text)


def share(text: str) -> float:
    """A probability, as 0.05 or 5%."""
    value = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    if not 0 < value < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not between 0 and 1, as 0.05 or 5% are")
    return value


def add_test(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("test", metavar="TEST", help="the test's path, or its name in a report")
    parser.add_argument("--device", "--devices", metavar="DEVICE", help="only this device")


def add_confidence(parser: argparse.ArgumentParser, default_rate: str) -> None:
    parser.add_argument(
        "--rate",
        type=share,
        metavar="SHARE",
        help=f"the flake rate to rule out, as 0.01 or 1%% (default: {default_rate})",
    )
    parser.add_argument(
        "--confidence",
        type=share,
        default=statistics.CONFIDENCE,
        metavar="SHARE",
        help="how sure to be that it is ruled out (default: 95%%)",
    )


def repeats(rate: float, confidence: float) -> int:
    runs = statistics.runs_needed(rate, confidence)
    if runs > _MOST_REPEATS:
        raise UsageError(
            f"ruling out a {statistics.percent(rate)} flake takes {runs} runs, and the limit is "
            f"{_MOST_REPEATS}: give a higher --rate"
        )
    return runs
