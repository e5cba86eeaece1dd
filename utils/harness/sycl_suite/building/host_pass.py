"""Makes the host pass cheap. The device pass, which is what tests are about, stays as it is."""

import os
import time
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from sycl_suite.building import cache, digests, jobs, preamble
from sycl_suite.building.jobs import Runner
from sycl_suite.files import write_atomically

_INTEGRATION_HEADER = ("-include-internal-header", "-include")
# Options that belong to one source file, and that take the next word.
_PER_SOURCE = {"-o", "-main-file-name", "-full-main-file-name", "-dumpdir", "-dependency-filter"}
_PER_SOURCE |= {*_INTEGRATION_HEADER, "-include-internal-footer", "-header-include-file", "-x"}
_PER_SOURCE_PREFIXES = (
    "-emit-obj",
    "-fsycl-unique-prefix=",
    "-fsycl-use-main-file-name",
    "-fdebug-compilation-dir=",
    "-fcoverage-compilation-dir=",
)
#: After this long, whoever claimed to be making a precompiled header has died.
_CLAIM_SECONDS = 60


def is_host_pass(job: list[str]) -> bool:
    return "-fsycl-is-host" in job and "-emit-obj" in job


def unoptimised(job: list[str]) -> list[str]:
    """icpx optimises host code unasked, which takes longer than the rest of a build."""
    return ["-O0" if word == "-O2" else word for word in job]


def precompiled_header(job: list[str], runner: Runner) -> cache.Entry | None:
    """Call it after the device pass. A header is precompiled when a second test wants it."""
    headers = preamble.large_headers(runner.folder / job[-1])
    forced = jobs.values_of(job, _INTEGRATION_HEADER)
    if not headers or len(forced) != 1 or "-imacros" in job:
        return None
    text = _directives(Path(forced[0])) + "".join(f"#include <{name}>\n" for name in headers)
    command = list(_shared_words(job))
    key = digests.of_text(command, text)
    source = cache.folder() / f"{key}.hpp"
    if entry := cache.look_up(key):
        return entry
    if not source.exists() or source.read_bytes() != text.encode():
        write_atomically(source, text.encode())
        return None
    return _precompile(key, command, source, runner) if _claim(source) else None


def with_precompiled(job: list[str], header: cache.Entry) -> list[str]:
    """After a precompiled header, clang honours -include but drops its internal twin in silence."""
    rest = ["-include" if word in _INTEGRATION_HEADER else word for word in job[2:]]
    return [*job[:2], "-include-pch", str(header.product_file), *rest]


def read_its_generated_headers(job: list[str], runner: Runner) -> bool:
    """Without them a program links, and then cannot find its kernels."""
    generated = jobs.values_of(job, ("-include", "-include-internal-footer"))
    log = runner.header_log.read_bytes()
    return all(os.fsencode(os.path.basename(header)) in log for header in generated)


def _directives(integration_header: Path) -> str:
    """The integration header comes first, and begins with macros that SYCL's headers read."""
    lines = integration_header.read_text(errors="replace").splitlines()
    start = takewhile(lambda line: not line or line.startswith(("#", "//")), lines)
    return "".join(f"{line}\n" for line in start if line.startswith("#"))


def _shared_words(job: list[str]) -> Iterator[str]:
    words = iter(job[:-1])
    for word in words:
        if word in _PER_SOURCE:
            next(words)
        elif not word.startswith(_PER_SOURCE_PREFIXES):
            yield word


def _claim(source: Path) -> bool:
    """Other workers do without the header meanwhile, rather than wait or make it too."""
    claim = source.with_suffix(".claim")
    try:
        if claim.exists() and time.time() - claim.stat().st_mtime > _CLAIM_SECONDS:
            claim.unlink()
        claim.touch(exist_ok=False)
    except OSError:
        return False
    return True


def _precompile(key: str, command: list[str], source: Path, runner: Runner) -> cache.Entry | None:
    product, log = runner.temporary / "header.pch", runner.temporary / "precompiled-headers"
    job = [*command, "-emit-pch", "-fpch-instantiate-templates", "-fno-pch-timestamp"]
    job += ["-header-include-file", str(log), "-o", str(product), "-x", "c++-header", str(source)]
    started = time.time()
    if not runner.run(job).succeeded:
        return None
    inputs = jobs.inputs([job], runner.headers(log), runner) - {str(source.parent)}
    entry = cache.store(key, inputs, started, "", product)
    source.with_suffix(".claim").unlink(missing_ok=True)
    return entry
