"""Features that hold if a command succeeds, and the check that a test names no unknown feature."""

from sycl_suite.devices import features
from sycl_suite.devices.names import suggestion
from sycl_suite.dialect.script import Script
from sycl_suite.errors import UsageError


def used_by(script: Script) -> dict[str, str]:
    probes: dict[str, str] = script.config.probes
    return {name: probes[name] for name in sorted(probes.keys() & script.features_used)}


def check_features(script: Script, vocabulary: set[str]) -> None:
    """lit would take a misspelt feature for an absent one, and skip the test for ever."""
    config = script.config
    for name in sorted(script.features_used - vocabulary):
        declared = {*config.available_features, *config.known_features, *config.probes}
        if name not in declared and not features.in_family(name):
            raise UsageError(
                f"{script.path}: unknown feature '{name}'{suggestion(name, vocabulary | declared)}"
                " A folder declares features of its own in lit.local.cfg."
            )
