"""The harness on 5,000 trivial tests, with the tracker on, against stock lit."""

from collections.abc import Iterator

from sycl_suite import child
from sycl_suite.bench import stock_lit
from sycl_suite.bench.bench import Bench, Comparison, compare_runs

_TESTS = 5000


def measure(bench: Bench) -> Iterator[Comparison]:
    folder = bench.scratch / "trivial"
    folder.mkdir()
    for index in range(_TESTS):
        (folder / f"{index}.test").write_text("RUN: true\n")
    command = child.command("run", folder, "--devices=emulator:gpu", f"-j{bench.jobs}")
    command += [f"--db={bench.scratch}/trivial.db"]
    places = {
        "SYCL_SUITE_ROOT": str(bench.scratch),
        "SYCL_SUITE_RUNTIME": str(bench.session.runtime),
        "XDG_CACHE_HOME": f"{bench.scratch}/trivial-cache",
    }
    # Each side's second run has a history and last time's folders, as most runs do.
    for when in ("first run", "second run"):
        ours = bench.time(command, places)
        peer = stock_lit.run(bench, folder, {}, with_bash=False)
        yield compare_runs(when, ours, peer, 1 / 1.2)
