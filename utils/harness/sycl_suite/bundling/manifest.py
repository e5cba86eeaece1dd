"""What a bundle holds, and what its runs know of the machine that made it."""

import functools
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from sycl_suite import locations
from sycl_suite.errors import UsageError

_VERSION = 1
_FILE = "bundle.json"


@dataclass
class Packed:
    """One test."""

    #: Its name at home, under which the tracker knows it.
    name: str
    #: The features of its lit.local.cfg whose probes succeeded.
    probed: list[str] = field(default_factory=list)
    #: Why it cannot run from a bundle, if so.
    obstacle: str = ""


@dataclass
class Manifest:
    revision: str = ""
    #: The list that `bundle` was given, if any.
    devices: str | None = None
    full: bool = False
    triples: list[str] = field(default_factory=list)
    #: Those that depend on the compiler and its headers.
    features: list[str] = field(default_factory=list)
    #: By the path of the source, from the top of the bundle.
    tests: dict[str, Packed] = field(default_factory=dict)

    def save(self, top: Path) -> None:
        (top / _FILE).write_text(json.dumps({"version": _VERSION, **asdict(self)}, indent=1))

    def packed(self, source: Path) -> Packed:
        return self.tests[str(source.relative_to(locations.ROOT))]

    def sources_below(self, paths: Iterable[str]) -> list[Path]:
        """A path is a test's or a folder's name at home, or its place in the bundle."""
        sources = [locations.ROOT / place for place in self.tests]
        chosen: list[Path] = []
        for text in paths:
            meanings = (Path(text).resolve(), locations.ROOT / place_of(text))
            found = [s for s in sources if any(map(s.is_relative_to, meanings))]
            if not text or not found:
                raise UsageError(f"this bundle holds no test at '{text}'")
            chosen += found
        return chosen or sources

    def check_run(self, triples: Iterable[str], *, full: bool) -> None:
        if full and not self.full:
            raise UsageError("this bundle holds the pre-commit sample: make one with --full")
        if missing := set(triples) - set(self.triples):
            raise UsageError(
                f"this bundle holds no code for {min(missing)}: name the device when making one"
            )


def place_of(name: str) -> str:
    """Where a bundle keeps the source of the test with this name."""
    return name.lstrip("/")


@functools.cache
def current() -> Manifest | None:
    """None outside a bundle."""
    if not locations.is_bundle():
        return None
    path = locations.ROOT / _FILE
    try:
        fields = json.loads(path.read_bytes())
        if (version := fields.pop("version")) != _VERSION:
            raise ValueError(f"it has format {version}")
        tests = {place: Packed(**test) for place, test in fields.pop("tests").items()}
        return Manifest(**fields, tests=tests)
    except (ValueError, KeyError, TypeError) as error:
        raise UsageError(f"{path} is damaged ({error}): unpack the bundle again") from error
