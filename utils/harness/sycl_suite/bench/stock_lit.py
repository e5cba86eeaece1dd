"""The peer of the harness: lit as it comes, with its own test format."""

import re
import sys
from pathlib import Path

from sycl_suite.bench.bench import Bench, Timing
from sycl_suite.errors import UsageError

_CONFIG = """\
import os
import lit.formats
config.name = "stock"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest(execute_external={external})
config.environment = dict(os.environ)
"""


def run(bench: Bench, folder: Path, env: dict[str, str], *, with_bash: bool) -> Timing:
    """Runs the .test files of the folder. A test may fail, as those with known issues do."""
    (folder / "lit.cfg.py").write_text(_CONFIG.format(external=with_bash))
    command = [sys.executable, "-c", "import lit.main; lit.main.main()", f"-j{bench.jobs}", folder]
    timing = bench.time(command, env, may_fail=True)
    if not re.search(r"^ +Passed *: ", timing.output, re.M):
        raise UsageError(f"no test passed under stock lit:\n{timing.output[-2000:]}")
    return timing
