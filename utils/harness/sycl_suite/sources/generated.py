"""Tests that the harness supplies. No config affects them."""

from pathlib import Path

from sycl_suite.dialect import discovery, script
from sycl_suite.dialect.script import Script


def read(path: Path) -> Script:
    suite = discovery.plain_suite(path.parent)
    return script.read(path.name, path, suite, suite.config)
