"""intel/llvm's directives that ask for a release of Intel's driver or a later one."""

import re
from dataclasses import dataclass, field

from sycl_suite.devices.listing import Listed

Version = tuple[int, ...]
_OLD = "REQUIRES-INTEL-DRIVER"
#: With the kind of version that each takes. The oldest names the kinds itself.
DIRECTIVES = {
    "REQUIRES-L0-DRIVER": "lin",
    "REQUIRES-INTEL-WINDOWS-DRIVER": "win",
    "REQUIRES-INTEL-CPU-DRIVER": "cpu",
    _OLD: "",
}
_EXAMPLES = {"lin": "26370", "win": "101.4502", "cpu": "2024.18.12"}
_ASKED = {"lin": r"\d{5}", "win": r"\d+\.\d+", "cpu": r"\d+(?:\.\d+)*"}
# Level Zero says 1.3.26370 and OpenCL 23.22.26370.18, or on Windows 31.0.101.4502.
_REPORTED = {"lin": r"\d\d?\.\d\d?\.(\d{5})", "win": r"\d\d?\.\d\d?\.(\d{3}\.\d{4})"}


@dataclass
class Needs:
    least: dict[str, Version] = field(default_factory=dict)
    #: Whether an Intel device that has none of these kinds of version is ruled out.
    strict: bool = False

    def add(self, directive: str, text: str) -> None:
        kind = DIRECTIVES[directive]
        self.strict |= bool(kind)
        asked = [(kind, text)] if kind else re.findall(r"\b(lin|win|cpu) *:([^,]*)", text)
        for kind, value in asked or [("lin", "")]:
            if not (version := re.search(_ASKED[kind], value)):
                example = f"{kind}: " * (directive == _OLD) + _EXAMPLES[kind]
                raise ValueError(f"{directive} takes a version, as in '{directive}: {example}'")
            self.least[kind] = _numbers(version[0])

    def unmet_by(self, device: Listed) -> str:
        """Another vendor's device meets them all."""
        if not self.least or "Intel" not in device.vendor or not device.driver:
            return ""
        found = versions_of(device)
        kinds = found.keys() & self.least.keys()
        if all(found[kind] >= self.least[kind] for kind in kinds) and (kinds or not self.strict):
            return ""
        least = " or ".join(".".join(map(str, self.least[kind])) for kind in kinds or self.least)
        return f"requires Intel's driver {least} or later, and this is {device.driver}"


def versions_of(device: Listed) -> dict[str, Version]:
    if "Intel" not in device.vendor:
        return {}
    if device.kind == "cpu":
        return {"cpu": _numbers(device.driver)}
    found = {kind: re.match(pattern, device.driver) for kind, pattern in _REPORTED.items()}
    return {kind: _numbers(match[1]) for kind, match in found.items() if match}


def _numbers(text: str) -> Version:
    return tuple(map(int, re.findall(r"\d+", text)))
