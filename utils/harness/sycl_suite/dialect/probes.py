"""Features that hold if a command succeeds, and the check that a test names no unknown feature."""

import re
from dataclasses import dataclass, field

from sycl_suite.devices import features
from sycl_suite.devices.names import suggestion
from sycl_suite.dialect.near_misses import within_one_edit
from sycl_suite.dialect.script import Script

#: A compiler's driver ends with an ordinary status after one of its programs has died.
COMPILER_CRASH = re.compile(
    r"(?:frontend|backend) command failed|command failed due to signal|unable to execute command"
    r"|PLEASE (?:submit|append|ATTACH)|Stack dump:|[iI]nternal (?:compiler )?error|LLVM ERROR: "
    r"|UNREACHABLE executed|Assertion .* failed|Segmentation fault|core dumped"
    r"|error while loading shared libraries|symbol lookup error"
)


@dataclass
class Answers:
    """Of the probes that one test needs."""

    #: The features whose probes succeeded.
    holding: list[str] = field(default_factory=list)
    #: What a probe printed that crashed or hung, and so gave no answer.
    breakdown: str = ""


def used_by(script: Script) -> dict[str, str]:
    probes: dict[str, str] = script.config.probes
    return {name: probes[name] for name in sorted(probes.keys() & script.features_used)}


def unknown_feature(script: Script, vocabulary: set[str]) -> str:
    """lit would take a misspelt feature for an absent one, and skip the test for ever."""
    config = script.config
    for name in sorted(script.features_used - vocabulary):
        known = vocabulary.union(config.available_features, config.known_features, config.probes)
        known.update(*config.sycl_dev_features.values())
        if name in known or features.in_family(name):
            continue
        if not features.could_be_new(name) or any(_is_slip(name, other) for other in known):
            return (
                f"unknown feature '{name}'{suggestion(name, known)}"
                " A folder declares features of its own in lit.local.cfg."
            )
    return ""


def _is_slip(name: str, known: str) -> bool:
    """Another number makes another name, as in image_fetch_2d and image_fetch_3d."""
    return within_one_edit(name, known) and re.sub(r"\d", "", name) != re.sub(r"\d", "", known)
