"""Each package of the harness can be understood without those that use it."""

import ast
import graphlib
from collections import defaultdict

from sycl_suite import locations


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file}: a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_packages_import_each_other_in_no_cycle():
    uses = defaultdict(set)
    for file in locations.PACKAGE.rglob("*.py"):
        own = file.relative_to(locations.PACKAGE).parts[0].removesuffix(".py")
        # A bundle's entry point is only copied by its package.
        if file.match("bundling/start.py"):
            continue
        names = (name.split(".") for name in imported_by(file))
        uses[own] |= {parts[1] for parts in names if parts[0] == "sycl_suite"} - {own}
    order = list(graphlib.TopologicalSorter(uses).static_order())
    assert order.index("dialect") < order.index("running") < order.index("bundling")
    assert order.index("tracker") < order.index("verdicts")
