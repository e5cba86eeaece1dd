"""Reads what `sycl-ls --verbose` says of each device."""

import re
from dataclasses import dataclass

_HEADING = re.compile(r"^\[(\w+):(\w+)\](?:\[\w+:(\d+)\])? ", re.M)
_BLOCK = re.compile(r"^ +Type +: ", re.M)
_PROPERTY = re.compile(r"^ +(\S.*?) *: +(.*)$", re.M)


@dataclass(frozen=True)
class Listed:
    backend: str
    #: cpu, gpu or fpga.
    kind: str
    #: Among the backend's devices. sycl-ls gives it only while no selector is set.
    index: int | None = None
    name: str = ""
    vendor: str = ""
    driver: str = ""
    architecture: str = ""
    aspects: tuple[str, ...] = ()
    sub_group_sizes: tuple[str, ...] = ()


def parse(text: str) -> list[Listed]:
    """The one-line headings and the detailed blocks come in the same order."""
    devices = []
    blocks = _BLOCK.split(text)[1:]
    for (backend, kind, index), block in zip(_HEADING.findall(text), blocks, strict=False):
        # The next platform's own name and vendor may follow, so the first of each counts.
        properties = dict(reversed(_PROPERTY.findall(block)))
        devices.append(
            Listed(
                backend.removeprefix("ext_oneapi_"),
                "fpga" if kind == "acc" else kind,
                int(index) if index else None,
                properties.get("Name", "").strip(),
                properties.get("Vendor", ""),
                properties.get("Driver", "").strip(),
                properties.get("Architecture", "").strip(),
                tuple(properties.get("Aspects", "").split()),
                tuple(properties.get("info::device::sub_group_sizes", "").split()),
            )
        )
    return devices
