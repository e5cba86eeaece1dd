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
        self._on_good_libraries = Answer.NONE
        # Or a program would find its own libsycl further down the path, and nothing be mixed.
        self._can_mix = _abi_of(good) == _abi_of(lab.incident.session.toolchain)

    def of_libraries(self) -> Iterator[Clue]:
        """The same binary, with one layer's libraries exchanged."""
        own, good, name = self._lab.incident.session.toolchain, self._good, self._name
        if not self._can_mix:
            return
        for layer, names, answer in self._exchanges(own, good):
            if answer is Answer.PASSES:
                yield Clue(f"the same binary passes with {names} of {name}", layer, Weight.PROOF)
                return
        if self._changed.keys() - {*_BUILT_IN, components.COMPILER}:
            self._on_good_libraries = self._lab.ask(Variant(libraries=good))
        if self._on_good_libraries is not Answer.PASSES:
            return
        text = f"the same binary passes on all the libraries of {name}"
        yield Clue(text, Layer.LIBSYCL | Layer.BACK_END, Weight.PROOF)
        # A newer library may refuse older neighbours, where an older one takes newer ones.
        for layer, names, answer in self._exchanges(good, own):
            if answer is Answer.FAILS:
                yield Clue(f"among those, {names} under test brings it back", layer, Weight.PROOF)
                return

    def _exchanges(self, base: Toolchain, donor: Toolchain) -> Iterator[tuple[Layer, str, Answer]]:
        lab = self._lab
        for layer in (Layer.ADAPTER, Layer.LIBSYCL, Layer.ADAPTER | Layer.LIBSYCL):
            names = [n for n, own in self._changed.items() if own in layer and n not in _BUILT_IN]
            if {self._changed[name] for name in names} == set(layer):
                with tempfile.TemporaryDirectory() as prefix:
                    mixed = _mixed(base, donor, names, Path(prefix))
                    answer = lab.ask(Variant(libraries=mixed))
                lab.passing = [each for each in lab.passing if each.libraries != mixed]
                yield layer, " and ".join(names), answer
        vendors = donor.prefix / "etc/OpenCL/vendors"
        if components.OPENCL_DRIVER in self._changed and vendors.is_dir():
            variant = Variant(libraries=base, variables={"OCL_ICD_VENDORS": str(vendors)})
            yield Layer.DRIVER, components.OPENCL_DRIVER, lab.ask(variant)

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
        if self._can_mix and built and built != self._changed.keys():
            yield from self._across()
        if self._can_mix and {components.COMPILER, components.HEADERS} <= built:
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
        elif self._on_good_libraries is Answer.FAILS:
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


def _abi_of(toolchain: Toolchain) -> set[str]:
    return {
        file.name for file in toolchain.prefix.glob("lib/libsycl.so.*") if len(file.suffixes) == 2
    }


def _mixed(base: Toolchain, donor: Toolchain, names: list[str], prefix: Path) -> Toolchain:
    """Links to all libraries, since each looks for the others beside itself."""
    files = {file.name: file for file in (base.prefix / "lib").iterdir()}
    for stem in (components.LIBRARIES.get(name, name) for name in names):
        files |= {file.name: file for file in (donor.prefix / "lib").glob(f"{stem}.so*")}
    (prefix / "lib").mkdir()
    for name, file in files.items():
        (prefix / "lib" / name).symlink_to(file)
    return Toolchain(prefix)


def _headers_of(toolchain: Toolchain) -> str:
    folders = (toolchain.prefix / "include" / name for name in ("sycl/stl_wrappers", "sycl", ""))
    return shlex.join(f"-isystem{folder}" for folder in folders)
