"""Runs the same binary on another driver, another adapter and another back end."""

from collections.abc import Iterator

from sycl_suite.devices import discovery, names, targets
from sycl_suite.devices.device import Device
from sycl_suite.diagnosis.incident import Incident
from sycl_suite.diagnosis.lab import Answer, Lab, Variant
from sycl_suite.diagnosis.layers import Clue, Layer, Weight

_UNOPTIMISED = {"opencl": "-cl-opt-disable", "level_zero": "-ze-opt-disable"}


def without_planted_fault(lab: Lab) -> Iterator[Clue]:
    if lab.incident.session.run.inject and lab.ask(Variant(without_fault=True)) is Answer.PASSES:
        text = "the same binary passes on the reference runtime without the planted fault"
        yield Clue(text, Layer.DRIVER, Weight.PROOF)


def clues(lab: Lab) -> Iterator[Clue]:
    incident = lab.incident
    if not incident.device:
        return
    for other in _others(incident, incident.device):
        answer = lab.ask(Variant(device=other, without_fault=not other.name.engine))
        yield from _weigh(incident, incident.device, other, answer)
    option = not incident.is_emulated and _UNOPTIMISED.get(incident.device.name.backend)
    variables = {"SYCL_PROGRAM_APPEND_COMPILE_OPTIONS": option or ""}
    if option and lab.ask(Variant(variables=variables)) is Answer.PASSES:
        text = f"the same binary passes when the driver does not optimise it ({option})"
        yield Clue(text, Layer.DRIVER | Layer.TEST)


def _others(incident: Incident, device: Device) -> Iterator[Device]:
    """No GPU that the run has not chosen: somebody else may be using it."""
    session, kind = incident.session, device.name.text.partition(":")[2]
    emulators = ["emulator:{}", "emulator_v2:{}"]
    if device.name.engine == "cpu":
        wanted = [name.format(kind) for name in emulators]
    elif device.name.backend == "level_zero":
        own = _adapter(device)
        wanted = [emulators[own - 1].format("gpu")]
        wanted += [f"level_zero_v{3 - own}:{kind}"] * (not device.name.engine)
    else:
        wanted = [names.EMULATOR]
    for name in [*wanted, "opencl:cpu"]:
        if name != device.name.text:
            found = [each for each in session.devices if each.name.text == name]
            found = found or discovery.present(name, session.runtime, session.env)
            if found and targets.triple(found[0]) in map(targets.triple, session.devices):
                yield found[0]


def _adapter(device: Device) -> int:
    return device.name.adapter or device.listed.adapter or 1


def _weigh(incident: Incident, device: Device, other: Device, answer: Answer) -> Iterator[Clue]:
    name, same_back_end = other.name.text, other.name.backend == device.name.backend
    same_adapter = same_back_end and _adapter(other) == _adapter(device)
    if answer in (Answer.FAILS, Answer.FAILS_OTHERWISE):
        how = "the same way" if answer is Answer.FAILS else "the same case"
        # The two Level Zero adapters share code, and so do the reference runtime's engines.
        cleared = Layer(0) if same_back_end else Layer.ADAPTER
        same_driver = same_back_end and bool(device.name.engine) == bool(other.name.engine)
        cleared |= Layer(0) if same_driver else Layer.DRIVER
        yield Clue(f"it fails {how} on {name}", ~cleared)
    elif answer is Answer.PASSES and (other.name.engine or not incident.finding):
        text = f"the same binary passes on {name}"
        if incident.finding == "data-race" or incident.repeats > 1:
            # Another order of commands hides a race, whoever left it.
            yield Clue(text)
        elif same_adapter:
            yield Clue(f"{text}, with the same adapter and every check on", Layer.DRIVER)
        elif same_back_end:
            yield Clue(f"{text}, which has the other adapter", Layer.BACK_END)
            if incident.has_released_emulator:
                yield Clue("", Layer.ADAPTER, Weight.PRESUMPTION)
        else:
            # libsycl has code for single back ends.
            yield Clue(text, Layer.BACK_END | Layer.LIBSYCL)
