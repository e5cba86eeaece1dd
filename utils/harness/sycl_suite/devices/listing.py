"""Reads what `sycl-ls --verbose` says of each device."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

_HEADING = re.compile(r"^\[(\w+):(\w+)\](?:\[\w+:(\d+)\])? (.*)", re.M)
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
    #: The rest of its one-line heading, which starts with its platform's name.
    heading: str = ""
    pci_id: str = ""

    @property
    def adapter(self) -> int | None:
        """Which Level Zero adapter drives it, if its platform's name tells."""
        found = re.search(r"over Level-Zero(?: V(\d+))?,", self.heading)
        return int(found[1] or 1) if found and self.backend == "level_zero" else None


def in_common(devices: Sequence[Listed]) -> Listed:
    """A program may get any of the devices behind one selector."""
    first = devices[0]
    return replace(
        first,
        architecture=first.architecture if len({d.architecture for d in devices}) == 1 else "",
        aspects=tuple(a for a in first.aspects if all(a in d.aspects for d in devices)),
        sub_group_sizes=tuple(
            size
            for size in first.sub_group_sizes
            if all(size in d.sub_group_sizes for d in devices)
        ),
    )


def parse(text: str) -> list[Listed]:
    """The one-line headings and the detailed blocks come in the same order."""
    devices = []
    blocks = _BLOCK.split(text)[1:]
    for (backend, kind, index, heading), block in zip(_HEADING.findall(text), blocks, strict=False):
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
                heading,
                properties.get("DeviceID", "").strip(),
            )
        )
    return devices
