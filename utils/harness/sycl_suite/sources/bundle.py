"""Tests in a bundle, and what their runs know of the machine that built them."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from sycl_suite import locations
from sycl_suite.devices import features
from sycl_suite.dialect import discovery
from sycl_suite.dialect.config import Site
from sycl_suite.dialect.probes import Answers
from sycl_suite.dialect.script import Script
from sycl_suite.errors import UsageError
from sycl_suite.sources.source import Source

_VERSION = 1
_FILE = "bundle.json"


@dataclass
class Packed:
    """One test."""

    #: Its name at home, under which the tracker knows it.
    name: str
    edition: str
    probed: Answers = field(default_factory=Answers)
    #: Why it cannot run from a bundle, if so.
    obstacle: str = ""
    #: Whether it is from intel/llvm's tree.
    intel_llvm: bool = False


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

    @classmethod
    def load(cls, top: Path) -> "Manifest":
        path = top / _FILE
        try:
            fields = json.loads(path.read_bytes())
            if (version := fields.pop("version")) != _VERSION:
                raise ValueError(f"it has format {version}")
            tests = {
                place: Packed(**{**test, "probed": Answers(**test["probed"])})
                for place, test in fields.pop("tests").items()
            }
            return cls(**fields, tests=tests)
        except (ValueError, KeyError, TypeError) as error:
            raise UsageError(f"{path} is damaged ({error}): unpack the bundle again") from error


@dataclass
class Bundle(Source):
    manifest: Manifest
    prebuilt = True

    def find(self, paths: Iterable[str], site: Site | None = None) -> list[Script]:
        """A path is a test's or a folder's name at home, or its place in the bundle."""
        sources = [locations.ROOT / place for place in self.manifest.tests]
        chosen: list[Path] = []
        for text in paths:
            meanings = (Path(text).resolve(), locations.ROOT / place_of(text))
            found = [s for s in sources if any(map(s.is_relative_to, meanings))]
            if not text or not found:
                raise UsageError(f"this bundle holds no test at '{text}'")
            chosen += found
        return discovery.find(
            chosen or sources,
            self.name_of,
            site or Site(),
            lambda path: self._packed(path).intel_llvm,
        )

    def name_of(self, path: Path) -> str:
        return self._packed(path).name

    def edition(self, script: Script) -> str:
        return self._packed(script.path).edition

    def option_defaults(self) -> dict[str, object]:
        return {name: getattr(self.manifest, name) for name in ("devices", "full", "revision")}

    def check_run(self, triples: Iterable[str], *, full: bool) -> None:
        if full and not self.manifest.full:
            raise UsageError("this bundle holds the pre-commit sample: make one with --full")
        if missing := set(triples) - set(self.manifest.triples):
            raise UsageError(
                f"this bundle holds no code for {min(missing)}: name the device when making one"
            )

    def host_features(self, found_here: set[str]) -> set[str]:
        return {f for f in found_here if not features.is_of_compiler(f)} | {*self.manifest.features}

    def obstacle(self, script: Script) -> str:
        return self._packed(script.path).obstacle

    def probed(self, script: Script) -> Answers:
        return self._packed(script.path).probed

    def image(self, script: Script) -> Path:
        return image_in(locations.ROOT, script)

    def _packed(self, source: Path) -> Packed:
        return self.manifest.tests[str(source.relative_to(locations.ROOT))]


def place_of(name: str) -> str:
    """Where a bundle keeps the source of the test with this name."""
    return name.lstrip("/")


def image_in(top: Path, script: Script) -> Path:
    """Where a bundle keeps the test's folder as the build left it."""
    return top / "built" / place_of(script.name)
