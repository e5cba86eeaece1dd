"""Slots: places in a RUN line that are filled only when the line runs.

Until then a line is the same on every machine, device and seed, so it can name a finished build.
Filling is aware of the shell's quotes, which lets paths hold spaces.
"""

import re
import shlex
from collections.abc import Mapping, Sequence
from enum import StrEnum


class Slot(StrEnum):
    SOURCE = "\x01source\x02"
    SOURCE_DIR = "\x01source_dir\x02"
    SOURCE_NAME = "\x01source_name\x02"
    TEMP = "\x01temp\x02"
    TEMP_DIR = "\x01temp_dir\x02"
    SUITE_ROOT = "\x01suite_root\x02"
    RUN = "\x01run\x02"
    RUN_UNFILTERED = "\x01run_unfiltered\x02"
    SELECTOR = "\x01selector\x02"
    CXX = "\x01cxx\x02"
    CC = "\x01cc\x02"
    BUILD_FLAGS = "\x01build_flags\x02"
    TRIPLES = "\x01triples\x02"
    LEVEL_ZERO_OPTIONS = "\x01level_zero_options\x02"
    ROOT = "\x01root\x02"
    TOOLCHAIN = "\x01toolchain\x02"
    COMPILER_TOOLS = "\x01compiler_tools\x02"
    DEVICE_LIBRARIES = "\x01device_libraries\x02"
    UR_HEADERS = "\x01ur_headers\x02"
    DEVICE_CONFIG_FLAGS = "\x01device_config_flags\x02"
    AMD_ARCHITECTURE = "\x01amd_architecture\x02"
    AMD_FLAGS = "\x01amd_flags\x02"
    CUDA = "\x01cuda\x02"
    ROCM = "\x01rocm\x02"
    RUNTIME = "\x01runtime\x02"
    PYTHON = "\x01python\x02"


#: The words that each slot stands for.
Values = Mapping[str, Sequence[str]]

_TOKEN = re.compile(r"""\x01\w+\x02|\\(?=[^\x01]).|['"]""")


def fill(line: str, values: Values) -> str:
    quote = ""

    def replace(match: re.Match[str]) -> str:
        nonlocal quote
        token = match[0]
        if token[0] == "\x01":
            # Inside quotes, step out of them for the length of the value.
            words = values[token]
            return f"{quote}{shlex.quote(' '.join(words))}{quote}" if quote else shlex.join(words)
        if token == quote or (quote == "'" and token == "\\'"):
            quote = ""
        elif not quote and token in "'\"":
            quote = token
        return token

    return _TOKEN.sub(replace, line)
