"""Lets plain lit run the suites: docs/running.md lists the parameters."""

import sys
from pathlib import Path

root = Path(__file__).resolve().parent
sys.path.insert(0, str(root / "utils/harness"))

from sycl_suite import lit_format  # noqa: E402

lit_format.configure(config, lit_config, str(root))
