"""The substitutions that every test has."""

import os
import re

from sycl_suite.dialect.slots import Slot

_INCLUDE = f"-I {Slot.ROOT}/utils/include"
_HEADERS, _LIBRARIES = f"{Slot.TOOLCHAIN}/include", f"{Slot.TOOLCHAIN}/lib"

BUILT_IN = {
    "%{build}": f"{Slot.CXX} -fsycl {Slot.BUILD_FLAGS} {_INCLUDE} {Slot.SOURCE}",
    "%{run}": Slot.RUN,
    "%{run-unfiltered-devices}": Slot.RUN_UNFILTERED,
    "%{run-aux}": "",
    "%{sycl_target_opts}": Slot.BUILD_FLAGS,
    "%{sycl_triple}": Slot.TRIPLES,
    "%{l0_leak_check}": "env UR_L0_LEAKS_DEBUG=1",
    "%{device-selector}": Slot.SELECTOR,
    "%clangxx": Slot.CXX,
    "%clang": Slot.CC,
    "%{suite-include}": _INCLUDE,
    "%{suite-root}": Slot.ROOT,
    "%{utils}": f"{Slot.ROOT}/utils",
    "%{toolchain}": Slot.TOOLCHAIN,
    "%{sycl_include}": _HEADERS,
    "%{sycl_lib}": _LIBRARIES,
    "%sycl_include": f"-isystem {_HEADERS}",
    "%sycl_options": f"-lsycl -isystem {_HEADERS} -isystem {_HEADERS}/sycl -L{_LIBRARIES}",
    "%sycl_libs_dir": _LIBRARIES,
    "%sycl_static_libs_dir": _LIBRARIES,
    "%opencl_lib": f"-L{_LIBRARIES} -lOpenCL",
    "%opencl_include_dir": _HEADERS,
    "%xptifw_lib": f"-L{_LIBRARIES} -lxptifw -isystem {_HEADERS}",
    "%xptifw_dispatcher": f"{_LIBRARIES}/libxptifw.so",
    "%{compiler-tools}": Slot.COMPILER_TOOLS,
    "%llvm-spirv": f"{Slot.COMPILER_TOOLS}/llvm-spirv",
    "%level_zero_options": Slot.LEVEL_ZERO_OPTIONS,
    "%{runtime}": Slot.RUNTIME,
    "%{python}": Slot.PYTHON,
    "%python": Slot.PYTHON,
    "%threads_lib": "-lpthread",
    "%shared_lib": "-shared",
    "%fPIC": "-fPIC",
    "%O0": "-O0",
    "%debug_option": "-g",
    "%cxx_std_option": "-std=",
    "%include_option": "-include",
    "%fp-model-": "-ffp-model=",
    "%obj_ext": ".o",
    "%verbose_print": "",
    "%gpu_aot_target_opts": "'-device *'",
    # lit's own, as slots.
    "%{pathsep}": os.pathsep,
    "%{fs-sep}": os.sep,
    "%basename_t": Slot.SOURCE_NAME,
    "%{s:basename}": Slot.SOURCE_NAME,
    "%{t:stem}": Slot.SOURCE_NAME,
    **{
        form.format(letter): slot
        for letter, slot in zip(
            "sSpt", (Slot.SOURCE, Slot.SOURCE_DIR, Slot.SOURCE_DIR, Slot.TEMP), strict=True
        )
        for form in ("%{}", "%/{}", "%{{{}:real}}")
    },
}
_ANY = re.compile("|".join(map(re.escape, sorted(BUILT_IN, key=len, reverse=True))))


def used_in(text: str) -> list[tuple[str, str]]:
    """The substitutions that occur in the text, in the form and order that lit applies.

    lit tries each one on each line, so leaving out the rest saves most of its time.
    """
    found = sorted(set(_ANY.findall(text)), key=len, reverse=True)
    return [(name, str(BUILT_IN[name])) for name in found]
