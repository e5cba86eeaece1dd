"""The files that make up a test, as far as its text names them."""

import hashlib
import os
import re
from pathlib import Path

from sycl_suite.dialect.script import Script

_NAME = r"""[^\s'"`;|&<>()=,:]"""
_BESIDE = re.compile(rf"%(?:/?[Sp]|\{{S:real\}})/({_NAME}+)")
_ABSOLUTE = re.compile(rf"(?<!{_NAME})/{_NAME}+")
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n\0]+)', re.MULTILINE)
_FILE_NAME = re.compile(r"[\w-]+\.\w+")
_SCRIPTS = (".sh", ".bash", ".py")


def edition(script: Script) -> str:
    """A digest of what the test's author wrote. Line endings and its place do not count."""
    contents = written(script).values()
    parts = (hashlib.sha256(content.replace(b"\r\n", b"\n")).digest() for content in contents)
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def all_named(script: Script) -> set[Path]:
    """Every file and folder that could change the result, short of the toolchain."""
    folder, own = script.path.parent, written(script)
    found = {*own, folder / "Inputs"}
    found.update(above / "lit.local.cfg" for above in script.path.parents)
    text = "\n".join([script.text, *script.config.probes.values()])
    found.update(folder / name for name in _BESIDE.findall(text))
    found.update(path for path in map(Path, _ABSOLUTE.findall(text)) if os.path.isfile(path))
    for path, content in own.items():
        if path.suffix in _SCRIPTS:
            found.update(path.parent / name for name in _FILE_NAME.findall(os.fsdecode(content)))
    return found


def written(script: Script) -> dict[Path, bytes]:
    """The test, the sources that it names through %S, and the headers that those include."""
    named = [script.path.parent / name for name in _BESIDE.findall(script.text)]
    include_folders = [path for path in named if os.path.isdir(path)]
    # A file with no suffix is more often a test's own state than its source.
    waiting = [script.path, *(path for path in named if path.suffix)]
    contents: dict[Path, bytes] = {}
    for path in (Path(os.path.normpath(each)) for each in waiting):
        if path not in contents and os.path.isfile(path):
            contents[path] = path.read_bytes()
            headers = map(os.fsdecode, _INCLUDE.findall(contents[path]))
            waiting += [top / name for name in headers for top in (path.parent, *include_folders)]
    return contents
