"""Lists the overloads of the areas' functions, from the compiler's syntax tree of its headers."""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from sycl_suite.building import cache, digests
from sycl_suite.coverage import areas
from sycl_suite.errors import UsageError

Node = dict[str, Any]

_FUNCTIONS = {"FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl", "CXXConversionDecl"}
_CLASSES = {"CXXRecordDecl", "ClassTemplatePartialSpecializationDecl"}
_TEMPLATES = {"ClassTemplateDecl", "FunctionTemplateDecl"}
#: These have no code of the toolchain's own to test.
_NO_CODE = ("isImplicit", "explicitlyDefaulted", "explicitlyDeleted")


@dataclass
class Overload:
    area: str
    signature: str
    header: str
    line: int
    #: Where in the header its first declaration starts, in bytes.
    offset: int
    deprecated: bool = False
    #: Not so for a template that is only declared, which nothing can call.
    defined: bool = False


def list_overloads(compiler: str, env: Mapping[str, str]) -> list[Overload]:
    source = "".join(f"#include <{header}>\n" for header in areas.HEADERS)
    key = digests.of_text(compiler, [digests.of_path(file) for file in (__file__, areas.__file__)])
    if entry := cache.look_up(key):
        return [Overload(**fields) for fields in json.loads(entry.messages)]
    # The bodies of templates would be most of the tree.
    command = [compiler, "-fsycl", "-fsycl-device-only", "-fsyntax-only", "-w", "-xc++", "-"]
    command += ["-fdelayed-template-parsing", "-Xclang", "-ast-dump=json"]
    command += ["-Xclang", "-ast-dump-filter=sycl::"]
    started = time.time()
    with tempfile.TemporaryFile("w+") as dump:
        done = subprocess.run(
            command, input=source, stdout=dump, stderr=subprocess.PIPE, env=env, text=True
        )
        dump.seek(0)
        overloads = [] if done.returncode else from_dump(dump)
    if missing := set(areas.NAMES) - {overload.area for overload in overloads}:
        raise UsageError(f"{compiler} lists no function of {min(missing)}\n{done.stderr}".strip())
    inputs = {compiler, *(overload.header for overload in overloads)}
    cache.store(key, inputs, started, json.dumps([asdict(each) for each in overloads]), None)
    return overloads


def from_dump(lines: Iterable[str]) -> list[Overload]:
    """Of what `-ast-dump=json` prints with a filter: a tree for each declaration in `sycl`."""
    found: dict[str, Overload] = {}
    for tree in _trees(lines):
        for name, function, deprecated in _public_functions(tree, "", False):
            overload = found.get(function.get("previousDecl", ""))
            signature = _signature(name, function)
            if not overload and (area := areas.area_of(name, signature)):
                start, line = (
                    _written(function["range"]["begin"]),
                    _written(function["loc"])["line"],
                )
                overload = Overload(area, signature, start["file"], line, start["offset"])
            if overload:
                overload.deprecated |= deprecated
                overload.defined |= "mangledName" in function or {} in function.get("inner", [])
                found[function["id"]] = overload
    return list({id(each): each for each in found.values() if each.defined}.values())


def _trees(lines: Iterable[str]) -> Iterator[Node]:
    last: Node = {}

    def complete(node: Node) -> Node:
        # A location leaves out the file and line that it shares with the one printed before it.
        if "tokLen" in node:
            last.update({key: node.setdefault(key, last.get(key)) for key in ("file", "line")})
        # Every body then looks like one that was not parsed.
        return {} if node.get("kind") == "CompoundStmt" else node

    text = []
    for line in lines:
        text.append(line.lstrip())
        if line.startswith("}"):
            yield json.loads("".join(text), object_hook=complete)
            text.clear()


def _public_functions(node: Node, scope: str, deprecated: bool) -> Iterator[tuple[str, Node, bool]]:
    kind, inner = node.get("kind"), node.get("inner", [])
    kinds = {child.get("kind") for child in inner}
    deprecated |= "DeprecatedAttr" in kinds
    # A specialisation, which has template arguments, is no overload of its own.
    if kind in _FUNCTIONS and not any(map(node.get, _NO_CODE)) and "TemplateArgument" not in kinds:
        name = node["name"].partition("<")[0] if kind == "CXXConstructorDecl" else node["name"]
        yield scope + name, node, deprecated
    elif kind in _TEMPLATES or kind == "FriendDecl":
        # What follows a template's pattern are its instantiations.
        patterns = (c for c in inner if c.get("kind") in _FUNCTIONS | _CLASSES | _TEMPLATES)
        yield from _public_functions(next(patterns, {}), scope, deprecated)
    elif kind in _CLASSES or kind == "NamespaceDecl":
        scope += "" if node.get("isInline") else f"{node.get('name')}::"
        public = node.get("tagUsed") != "class"
        for child in inner:
            if child.get("kind") == "AccessSpecDecl":
                public = child["access"] == "public"
            elif public or _defines_friend(child):
                yield from _public_functions(child, scope, deprecated)


def _defines_friend(node: Node) -> bool:
    return node.get("kind") == "FriendDecl" and any(
        child.get("name", "").startswith("operator") for child in node.get("inner", [])
    )


def _written(location: Node) -> Node:
    place: Node = location.get("expansionLoc", location)
    return place


def _signature(name: str, function: Node) -> str:
    parameters = (c for c in function.get("inner", []) if c.get("kind") == "ParmVarDecl")
    types = (p["type"]["qualType"] + " = ..." * ("init" in p) for p in parameters)
    return f"{name}({', '.join(each for each in types if 'code_location' not in each)})"
