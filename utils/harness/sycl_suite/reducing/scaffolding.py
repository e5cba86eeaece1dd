"""Takes the suite's helpers out of a program whose headers have been inlined."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from sycl_suite.reducing import syntax, unused
from sycl_suite.reducing.syntax import Statement

_STAND_INS = Path(__file__).with_name("stand_ins.inc")
_USM = re.compile(r"(?:const +)?(?:suite::)?Usm<([^;(]*)> +(\w+)\(([^;]*)\);")
_QUEUE = re.compile(r"sycl::queue &queue\(\) \{\s*static (sycl::queue) q([^;]*;)\s*return q;\s*\}")
_CASE = re.compile(r"\[[&=]?\]\((?:suite::)?Case &c\)\s*(\{.*\})", re.S)


def constants(text: str, seed: int, *, full: bool) -> str:
    """So that the program needs no variables."""
    return _with_stand_ins(text, {"seed", "full"}, SEED=f"{abs(seed)}U", FULL=str(full).lower())


def stand_ins(text: str, case: str) -> Iterator[str]:
    """The values of some types need the real `show`, and some tests the real queue."""
    for names in ({"show", "Bits", "queue"}, {"queue"}, set()):
        simple = _with_stand_ins(text, {"Case", "Cases", *names}, CASE=json.dumps(case))
        yield from [f"#include <sstream>\n{simple}"] * (simple != text)


def _with_stand_ins(text: str, names: set[str], **values: str) -> str:
    source = syntax.without_comments(_STAND_INS.read_text())
    source = re.sub(r"@(\w+)@", lambda found: values.get(found[1], ""), source)
    own = {
        unused.name_of(s): source[slice(*s.span)] for s in syntax.statements(syntax.tokens(source))
    }
    changes = [(s.span, own[name]) for s in _of_suite(text) if (name := unused.name_of(s)) in names]
    return syntax.replaced(text, changes)


def _of_suite(text: str) -> Iterator[Statement]:
    for holder, statements in syntax.scopes(text):
        # Once its namespace has gone, the suite's declarations are at the top.
        if holder.words[:2] == ["namespace", "suite"] if holder else "suite" not in text:
            yield from statements


def plain_show(text: str) -> Iterator[str]:
    """The types that needed the real one may have gone."""
    if "char text[" in text:
        simple = _with_stand_ins(text, {"show", "Bits"})
        yield f"#include <sstream>\n{simple}"


def rewrites(text: str) -> Iterator[str]:
    """Each writes plainly what a helper did."""
    for rewrite in (_plain_usm, _plain_queue, _plain_case, _no_namespace):
        yield rewrite(text)


def _plain_usm(text: str) -> str:
    for found in reversed(list(_USM.finditer(text))):
        kind, name, arguments = found.groups()
        count, *where = (arguments[slice(*s)] for s in syntax.elements(syntax.tokens(arguments)))
        call = "malloc" if where else "malloc_shared"
        values = ", ".join([count, "suite::queue()" if "suite::" in text else "queue()", *where])
        rest = text[found.end() :]
        members = {"get": name, "begin": name, "size": f"({count})", "end": f"({name} + {count})"}
        for member, plain in members.items():
            rest = plain.join(re.split(rf"\b{name}\.{member}\(\)", rest))
        text = f"{text[: found.start()]}auto *{name} = sycl::{call}<{kind}>({values});{rest}"
    return text


def _plain_queue(text: str) -> str:
    if not _QUEUE.search(text) or "Usm" in text:
        return text
    text = _QUEUE.sub(r"\1 queue\2", text)
    return re.sub(r"(?<![\w.>])(?<!sycl::)queue\(\)", "queue", text)


def _plain_case(text: str) -> str:
    """Once only `main` runs cases, each call gives way to the case itself."""
    if re.search(r"Cases &cases", text) or "Cases cases(argc, argv);" not in text:
        return text
    for call in reversed(list(re.finditer(r"\bcases\.run(?=\()", text))):
        rest = text[call.end() :]
        arguments = syntax.tokens(rest)[0]
        body = rest[slice(*syntax.elements(arguments.inner)[-1])]
        plain = lambda_[1] if (lambda_ := _CASE.fullmatch(body)) else f"{body}(c);"
        text = text[: call.start()] + plain + rest[arguments.span.end :].removeprefix(";")
    text = text.replace("cases.finish()", "c.failed != 0")
    text = text.replace("Cases cases(argc, argv);", "Case c;")
    return text.replace("main(int argc, char **argv)", "main()")


def _no_namespace(text: str) -> str:
    changes = [
        (statement.span, text[slice(*statement.tokens[-1].inside)])
        for statement in syntax.statements(syntax.tokens(text))
        if statement.words[:2] == ["namespace", "suite"]
    ]
    return re.sub(r"\bsuite::", "", syntax.replaced(text, changes))
