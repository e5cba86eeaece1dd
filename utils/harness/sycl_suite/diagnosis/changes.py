"""What differs between the stack that fails and one on which the test passed."""

import functools
import operator
from collections.abc import Iterator, Mapping

from sycl_suite.diagnosis.incident import Incident
from sycl_suite.diagnosis.lab import Answer, Lab, Variant
from sycl_suite.diagnosis.layers import Clue, Layer, Weight
from sycl_suite.running import components
from sycl_suite.tracker.entries import Entry

_LAYERS = {
    components.COMPILER: Layer.COMPILER,
    components.HEADERS: Layer.LIBSYCL,
    components.DEVICE_LIBRARIES: Layer.LIBSYCL,
    components.LIBSYCL: Layer.LIBSYCL,
    components.LOADER: Layer.LIBSYCL,
    components.LEVEL_ZERO_LOADER: Layer.DRIVER,
    components.OPENCL_DRIVER: Layer.DRIVER,
    components.REFERENCE_RUNTIME: Layer.DRIVER,
    components.TEST_HEADERS: Layer.TEST,
    components.ENVIRONMENT: Layer.ANY,
}


def between(incident: Incident, good: Mapping[str, str]) -> dict[str, Layer]:
    """The components that the test uses and that differ from the `good` ones, with their layers."""
    own = incident.session.run.components
    names = [*good, *(name for name in own if components.ADAPTER.match(name))]
    return {
        name: _LAYERS.get(name, Layer.ADAPTER)
        for name in names
        if _is_used(name, incident)
        and (own.get(name) != good.get(name) or good.get(name) == components.UNKNOWN)
    }


def _is_used(name: str, incident: Incident) -> bool:
    # Such a test may start programs on any device.
    if not incident.device or "run-unfiltered-devices" in incident.script.text:
        return True
    device = incident.device.name
    if components.ADAPTER.match(name):
        endings = {1: [""], 2: ["_v2"], None: ["", "_v2"]}[device.adapter]
        return any(name.endswith(f"_{device.backend}{ending}") for ending in endings)
    if name == components.LEVEL_ZERO_LOADER:
        return device.backend == "level_zero"
    if name == components.OPENCL_DRIVER:
        return device.backend == "opencl"
    return name != components.REFERENCE_RUNTIME or bool(device.engine)


def narrow(incident: Incident, changed: Mapping[str, Layer], text: str) -> Iterator[Clue]:
    """The failure came with what `changed`."""
    layers = functools.reduce(operator.or_, changed.values(), Layer(0))
    # A vendor's driver is rebuilt in place, under the same version.
    unseen = Layer(0) if incident.is_emulated else Layer.DRIVER
    if layers == Layer.TEST:
        # An edit may as well have laid bare an old fault elsewhere.
        yield Clue(text, layers, Weight.PRESUMPTION)
    elif layers:
        yield Clue(text, layers | unseen, Weight.PROOF)
        yield Clue("", layers, Weight.PRESUMPTION)
    else:
        yield Clue(text)


def since(lab: Lab, passed: Entry, *, may_run: bool) -> Iterator[Clue]:
    """Compares with the last result that did not have the failure."""
    incident = lab.incident
    result, run = incident.result, incident.session.run
    if not (stack := incident.history.stack(passed)[1]) or run.inject or run.emulator_options:
        return
    # A fault that shows only now and then may be older than that pass.
    if incident.repeats > 1:
        seed = int(incident.history.seed(passed) or run.seed)
        if not may_run or lab.ask(Variant(seed=seed)) is not Answer.FAILS:
            return
    changed = between(incident, stack)
    if passed.edition != result.edition:
        changed["the test"] = Layer.TEST
    if passed.driver != result.driver:
        changed["the driver's version"] = Layer.DRIVER
    text = f"changed since it last passed ({passed.place}): {', '.join(changed) or 'nothing'}"
    yield from narrow(incident, changed, text)
