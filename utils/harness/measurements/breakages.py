"""Faults for `layers.py`: those that it plants in a copy of the stack, and real ones."""

import re
import struct
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

FRONT_END, OPTIMISER = "compiler front end", "compiler optimiser"
_RETURN_ZERO, _TRAP = b"\x31\xc0\xc3", b"\x0f\x0b"
_MEMORY = "sycl::_V1::detail::MemoryManager::"
_ADAPTER, _UR = "lib/libur_adapter_level_zero", "ur::level_zero::"
_CONFIG = "bin/x86_64-conda-linux-gnu-icpx.cfg"
#: Names that stand for files outside the toolchain.
TEST, LAUNCHER = "test", "launcher"

Edit = Callable[[Path], bytes]


@dataclass(frozen=True)
class Plant:
    layer: str
    name: str
    file: str
    #: Gives the file's new content.
    edit: Edit
    device: str = "emulator:gpu"


def _patched(function: str, code: bytes) -> Edit:
    def edit(library: Path) -> bytes:
        table = subprocess.check_output(["nm", "-C", library], text=True)
        [address] = re.findall(rf"^(\w+) [tT] {re.escape(function)}(?:\([^[]*)?$", table, re.M)[:1]
        image = bytearray(library.read_bytes())
        start, size, count = struct.unpack_from("<32xQ14xHH", image)
        segments = struct.iter_unpack("<I4xQQ8xQ16x", image[start : start + size * count])
        for kind, offset, base, length in segments:
            if kind == 1 and 0 <= (inside := int(address, 16) - base) < length:
                image[offset + inside : offset + inside + len(code)] = code
        return bytes(image)

    return edit


def _replaced(old: str, new: str) -> Edit:
    return lambda file: file.read_bytes().replace(old.encode(), new.encode())


def _with_flags(flags: str) -> Edit:
    return lambda config: config.read_bytes() + f" {flags}\n".encode()


def _never_returns(function: str) -> Edit:
    """ForceFunctionAttrsPass, which only an optimising pipeline has, then states a falsehood."""
    return _with_flags(f"-Xarch_device -mllvm=-force-attribute={function}:noreturn")


def _script(text: str) -> Edit:
    return lambda _: f"#!/bin/bash\n{text}\n".encode()


def _wrong_opcode(old: str, new: str) -> Edit:
    """Of llvm-spirv, whose sound twin `layers.py` leaves beside it."""
    return _script(
        f'''"$0.sound" "$@" || exit
        while [[ $# -gt 1 && $1 != -o ]]; do shift; done
        spirv-dis --raw-id "$2" | sed 's/{old}/{new}/' |
          spirv-as --preserve-numeric-ids --target-env spv1.4 - -o "$2.new" && mv "$2.new" "$2"'''
    )


def _injected(fault: str) -> Edit:
    """The harness is not told of it, so it cannot simply leave the fault out."""
    return _script(f'exec "$0.sound" --inject {fault} "$@"')


_SPIRV, _DEVICE = "bin/compiler/llvm-spirv", "-Xarch_device"
_ATOMICS, _BARRIER = "include/sycl/atomic_ref.hpp", "include/sycl/group_barrier.hpp"
_V2, _OPENCL = "emulator_v2:gpu", "opencl:cpu"
_LIBSYCL, _OPENCL_ADAPTER = "lib/libsycl.so", "lib/libur_adapter_opencl.so"

PLANTS = [
    Plant(FRONT_END, "xor becomes or", _SPIRV, _wrong_opcode("OpBitwiseXor", "OpBitwiseOr")),
    Plant(FRONT_END, "atomics subtract", _SPIRV, _wrong_opcode("OpAtomicIAdd", "OpAtomicISub")),
    Plant(FRONT_END, "barriers vanish", _SPIRV, _wrong_opcode("OpControlBarrier.*", "")),
    Plant(FRONT_END, "structs are packed", _CONFIG, _with_flags(f"{_DEVICE} -fpack-struct")),
    Plant(FRONT_END, "the linker crashes", "bin/compiler/sycl-post-link", _script("kill -SEGV $$")),
    Plant(FRONT_END, "templates are refused", _CONFIG, _with_flags("-ftemplate-depth=12")),
    Plant(OPTIMISER, "clz never returns", _CONFIG, _never_returns("_Z15__spirv_ocl_clzi")),
    Plant(OPTIMISER, "ctz never returns", _CONFIG, _never_returns("_Z15__spirv_ocl_ctzi")),
    Plant(
        OPTIMISER, "nor does a barrier", _CONFIG, _never_returns("_Z22__spirv_ControlBarrieriii")
    ),
    Plant("libsycl", "no copy", _LIBSYCL, _patched(f"{_MEMORY}copy_usm", _RETURN_ZERO)),
    Plant("libsycl", "no fill", _LIBSYCL, _patched(f"{_MEMORY}fill_usm", _RETURN_ZERO), _OPENCL),
    Plant("libsycl", "a crash", _LIBSYCL, _patched(f"{_MEMORY}fill", _TRAP)),
    Plant(
        "libsycl",
        "all is host USM",
        _LIBSYCL,
        _patched("sycl::_V1::get_pointer_type", _RETURN_ZERO),
    ),
    Plant("libsycl", "fetch_add subtracts", _ATOMICS, _replaced("::AtomicIAdd(", "::AtomicISub(")),
    Plant(
        "libsycl",
        "no barrier",
        _BARRIER,
        _replaced("detail::spirv::ControlBarrier(G,", "(void)(G,"),
    ),
    Plant(
        "adapter", "no copy", f"{_ADAPTER}.so", _patched(f"{_UR}urEnqueueUSMMemcpy", _RETURN_ZERO)
    ),
    Plant(
        "adapter",
        "no argument",
        f"{_ADAPTER}.so",
        _patched(f"{_UR}urKernelSetArgValue", _RETURN_ZERO),
    ),
    Plant("adapter", "a crash", f"{_ADAPTER}.so", _patched(f"{_UR}urEnqueueMemBufferFill", _TRAP)),
    Plant(
        "adapter",
        "no second copy",
        f"{_ADAPTER}_v2.so",
        _patched(f"{_UR}urEnqueueUSMMemcpy", _RETURN_ZERO),
        _V2,
    ),
    Plant(
        "adapter",
        "no answer",
        f"{_ADAPTER}_v2.so",
        _patched(f"{_UR}urUSMGetMemAllocInfo", _TRAP),
        _V2,
    ),
    Plant(
        "adapter", "no fill", _OPENCL_ADAPTER, _patched("urEnqueueUSMFill", _RETURN_ZERO), _OPENCL
    ),
    *(
        Plant("driver", fault, LAUNCHER, _injected(fault))
        for fault in (
            "union-truncated",
            "pointer-kind-wrong",
            "barrier-dropped",
            "build-fails",
            "launch-fails",
        )
    ),
    Plant("test", "a wrong expectation", TEST, _replaced("25 * 4", "24 * 4")),
    Plant("test", "out of bounds", TEST, _replaced("size - 1 - own]", "size - own]")),
    Plant("test", "no barrier", TEST, _replaced("sycl::group_barrier(item.get_group());", "")),
    Plant(
        "test", "a null pointer", TEST, _replaced("data[size - 1] = 0;", "*(volatile int *)0 = 0;")
    ),
    Plant("test", "a typing error", TEST, _replaced("parameter.narrow;", "parameter.narow;")),
]

#: Layer, release, test, case and device. The layers are model-labelled, from toolchain-defects.md.
DEFECTS = [
    ("libsycl", "2024.2.1", "SYCL/usm_allocation.cpp", "queries/not-usm", "emulator:gpu"),
    ("libsycl", "2024.2.1", "Selector/discard.cpp", "*", _OPENCL),
    ("libsycl", "2024.2.1", "Selector/malformed.cpp", "device/acc", _OPENCL),
    ("libsycl", "2024.2.1", "Selector/accept.cpp", "SYCL_DEVICE_FILTER", _OPENCL),
    ("libsycl", "2024.2.1", "Plugins/interop.cpp", "same-device", "emulator:gpu"),
    ("libsycl", "2024.2.1", "Plugins/driver_errors.cpp", "device-lost/*", "emulator:gpu"),
    ("libsycl", "2024.2.1", "ESIMD/atomic_narrow_and_float.cpp", "atomic/slm/*", "emulator:gpu"),
    ("driver", "2024.2.1", "SYCL/work_groups.cpp", "*", _OPENCL),
    ("libsycl", "2025.1.0", "Selector/discard.cpp", "*", _OPENCL),
    ("libsycl", "2025.1.0", "Selector/topologies.cpp", "two-platforms/!*", "emulator:gpu"),
    ("libsycl", "2025.1.0", "Selector/malformed.cpp", "index/junk-after", _OPENCL),
    ("libsycl", "2025.1.0", "SYCL/reduction_empty_range.cpp", "*", "emulator:gpu"),
    ("libsycl", "2025.1.0", "SYCL/usm_allocation.cpp", "overflowing-count/*", "emulator:gpu"),
    ("libsycl", "2025.1.0", "SYCL/numbers.cpp", "long-to-float", "emulator:gpu"),
    ("adapter", "2025.1.0", "Plugins/dependencies.cpp", "in-order-list", "emulator:gpu"),
    ("adapter", "2025.1.0", "Plugins/profiling.cpp", "event-times/1.67ns", "emulator:gpu"),
    ("driver", "2025.1.0", "SYCL/numbers.cpp", "mad-sat", _OPENCL),
    (FRONT_END, "2025.1.0", "KernelArgs/struct_bytes.cpp", "shared-word*", "emulator:gpu"),
    (FRONT_END, "2025.1.0", "KernelArgs/const_stream.cpp", "*", "emulator:gpu"),
]
