"""Makes every experiment on a test's failure, and names the layer that they point to."""

import argparse

from sycl_suite.diagnosis import recall, thorough
from sycl_suite.reports import summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    recall.add_arguments(parser)


def main(args: argparse.Namespace) -> int:
    incident = recall.incident(args)
    _show("test", incident.result.label)
    _show("cause", summary.causes(incident.result)[0])
    thorough.inquire(incident, recall.good_toolchain(args), lambda text: _show("evidence", text))
    _show("layer", incident.result.layer)
    return 0


def _show(name: str, text: str) -> None:
    print(f"{name + ':':<10} {summary.printable(text)}", flush=True)
