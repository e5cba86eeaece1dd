"""Experiments for a command that is no worker itself."""

from collections.abc import Callable

from sycl_suite.diagnosis.incident import Incident
from sycl_suite.diagnosis.inquiry import Effort, Inquiry
from sycl_suite.diagnosis.lab import Lab, Variant
from sycl_suite.running import workers
from sycl_suite.toolchain import Toolchain


def inquire(
    incident: Incident, good: Toolchain | None, tell: Callable[[str], None]
) -> list[Variant]:
    """Fills in the result's layer and evidence, and returns the variants with which it passes."""

    def work() -> tuple[str, list[str], list[Variant]]:
        lab = Lab(incident)
        Inquiry(lab, Effort.ALL, good).run(tell)
        return incident.result.layer, incident.result.evidence, lab.passing

    incident.result.layer, incident.result.evidence, passing = workers.alone(work)
    return passing


def find_control(incident: Incident, good: Toolchain | None) -> list[Variant]:
    """Stops at the first variant with which the test passes."""

    def work() -> list[Variant]:
        lab = Lab(incident)
        Inquiry(lab, Effort.ALL, good).until_it_passes()
        return lab.passing

    return workers.alone(work)
