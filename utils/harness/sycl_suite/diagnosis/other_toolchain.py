"""Mixes the toolchain that fails with one on which the test passes."""

import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sycl_suite import locations
from sycl_suite.diagnosis import changes
from sycl_suite.diagnosis.incident import Incident
from sycl_suite.diagnosis.lab import Answer, Lab, Variant
from sycl_suite.diagnosis.layers import Clue, Layer, Weight
from sycl_suite.model import Outcome
from sycl_suite.running import components
from sycl_suite.toolchain import Toolchain
from sycl_suite.tracker.entries import Entry

_BUILT_IN = {components.HEADERS, components.DEVICE_LIBRARIES}


def last_good(incident: Incident, passed: Entry | None) -> Toolchain | None:
    """That of the last pass, if it is still there as it was; or else the pinned release."""
    own = incident.session.toolchain
    prefix, recorded = incident.history.stack(passed) if passed else ("", {})
    then = Toolchain(Path(prefix))
    is_there = prefix and then != own and Path(prefix, "lib").is_dir()
    if is_there and components.of_toolchain(then).items() <= recorded.items():
        return then
    pinned = locations.pinned_environment()
    return Toolchain(pinned) if pinned and pinned != own.prefix else None


class Mixes:
    def __init__(self, lab: Lab, good: Toolchain) -> None:
        self._lab, self._good = lab, good
        self._name = f"DPC++ {good.version}" if good.version else str(good.prefix)
        if good.version == lab.incident.session.run.toolchain:
            self._name = f"the toolchain in {good.prefix}"
        self._changed = changes.between(lab.incident, components.of_toolchain(good))

    def of_libraries(self) -> Iterator[Clue]:
        """The same binary, with one layer's libraries exchanged."""
        if self._lab.incident.failure.outcome is Outcome.BUILD_ERROR:
            return
        for layer in (Layer.ADAPTER, Layer.LIBSYCL, Layer.ADAPTER | Layer.LIBSYCL):
            names = [n for n, own in self._changed.items() if own in layer and n not in _BUILT_IN]
            if {self._changed[name] for name in names} != set(layer):
                continue
            with tempfile.TemporaryDirectory() as prefix:
                if self._passes(libraries=self._with_good(names, Path(prefix))):
                    self._lab.passing.pop()  # That toolchain is about to vanish.
                    text = f"the same binary passes with {' and '.join(names)} of {self._name}"
                    yield Clue(text, layer, Weight.PROOF)
                    return

    def of_compilers(self) -> Iterator[Clue]:
        good, name, incident = self._good, self._name, self._lab.incident
        answer = self._lab.ask(Variant(compiler=good, libraries=good))
        if answer is Answer.FAILS:
            yield Clue(f"it fails the same way with {name}")
        if answer is not Answer.PASSES:
            return
        text = f"it passes with {name}, which differs in: {', '.join(self._changed)}"
        yield from changes.narrow(incident, self._changed, text)
        built = self._changed.keys() & {*_BUILT_IN, components.COMPILER}
        if built and built != self._changed.keys():
            yield from self._across()
        if {components.COMPILER, components.HEADERS} <= built:
            yield from self._with_other_headers()

    def _across(self) -> Iterator[Clue]:
        """Each compiler with the other's libraries. Either may fail to load."""
        build_side, name = Layer.COMPILER | Layer.LIBSYCL, self._name
        answer = self._lab.ask(Variant(compiler=self._good))
        if answer is Answer.PASSES:
            text = f"built by {name}, it passes on the libraries under test"
            yield Clue(text, build_side, Weight.PROOF)
        elif answer is Answer.FAILS:
            text = f"built by {name}, it still fails on the libraries under test"
            yield Clue(text, Layer.LIBSYCL | Layer.BACK_END, Weight.PROOF)
        elif self._lab.ask(Variant(libraries=self._good)) is Answer.FAILS:
            text = f"the same binary still fails on the libraries of {name}"
            yield Clue(text, build_side, Weight.PROOF)
        if answer is Answer.PASSES and not self._changed.keys() & _BUILT_IN:
            yield Clue("", Layer.COMPILER, Weight.PROOF)

    def _with_other_headers(self) -> Iterator[Clue]:
        own, good = self._lab.incident.session.toolchain, self._good
        if self._passes(flags=_headers_of(good), libraries=good):
            text = f"the compiler under test passes with the headers and libraries of {self._name}"
            yield Clue(text, Layer.LIBSYCL | Layer.BACK_END, Weight.PROOF)
        elif self._passes(compiler=good, flags=_headers_of(own)):
            text = f"the compiler of {self._name} passes with the headers and libraries under test"
            others = Layer.LIBSYCL if components.DEVICE_LIBRARIES in self._changed else Layer(0)
            yield Clue(text, Layer.COMPILER | others, Weight.PROOF)
            yield Clue("", Layer.COMPILER)

    def _passes(
        self,
        *,
        compiler: Toolchain | None = None,
        libraries: Toolchain | None = None,
        flags: str = "",
    ) -> bool:
        variant = Variant(compiler=compiler, libraries=libraries, flags=flags)
        return self._lab.ask(variant) is Answer.PASSES

    def _with_good(self, names: list[str], prefix: Path) -> Toolchain:
        """Links to all libraries, since each looks for the others beside itself."""
        own = self._lab.incident.session.toolchain.prefix / "lib"
        files = {file.name: file for file in own.iterdir()}
        for stem in (components.LIBRARIES.get(name, name) for name in names):
            files |= {file.name: file for file in (self._good.prefix / "lib").glob(f"{stem}.so*")}
        (prefix / "lib").mkdir()
        for name, file in files.items():
            (prefix / "lib" / name).symlink_to(file)
        return Toolchain(prefix)


def _headers_of(toolchain: Toolchain) -> str:
    folders = (toolchain.prefix / "include" / name for name in ("sycl/stl_wrappers", "sycl", ""))
    return shlex.join(f"-isystem{folder}" for folder in folders)
