"""Ways to make a program smaller. Each gives its candidates, the boldest first."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from sycl_suite.reducing import syntax, unused
from sycl_suite.reducing.syntax import Span, Statement, Token

Item = TypeVar("Item")

_CONDITIONAL = re.compile(
    r"^ *# *if.*\n(?P<first>(?:(?! *# *(?:if|el|endif)).*\n)*)"
    r"(?: *# *else.*\n(?P<second>(?:(?! *# *(?:if|el|endif)).*\n)*))? *# *endif.*",
    re.M,
)
_INCLUDE = re.compile(r"^ *# *include *<(.+)>.*\n", re.M)
_CONTROL = ("if", "for", "while", "try", "{", "namespace")


def other_cases(text: str, case: str) -> Iterator[str]:
    """The statements that run a case, and whose first string is no part of this one's name."""
    others = [
        statement
        for _, statements in syntax.scopes(text)
        for statement in statements
        if statement.words[-1:] == [";"]
        and (source := text[slice(*statement.span)])
        and (named := re.match(r'[^{;]*\bcases\b[^{;"]*"((?:\\.|[^"\\])*)"', source))
        and named[1].strip("/") not in case
    ]
    yield syntax.without(text, others)


def statements_of_main(text: str) -> Iterator[str]:
    for own in _in_main(text):
        yield from _without_parts(text, [s for s in own if _may_go(s)])


def cases_of_main(text: str) -> Iterator[str]:
    for own in _in_main(text):
        named = [s for s in own if re.search(r"\bcases\b", text[slice(*s.span)])]
        yield from _without_parts(text, [s for s in named if "return" not in s.words])


def _in_main(text: str) -> Iterator[list[Statement]]:
    return (own for holder, own in syntax.scopes(text) if holder and "main" in holder.words[:3])


def actions(text: str) -> Iterator[str]:
    """The statements that declare nothing, from all functions at once: few of them matter."""
    found = [
        statement
        for holder, own in syntax.scopes(text)
        for statement in own
        if holder and _is_body(holder) and statement.words[-1:] == [";"]
        if statement.words[0] != "return" and not [*statement.blocks]
        if statement.words[0] in _CONTROL or not unused.name_of(statement)
    ]
    yield from _without_parts(text, sorted(found, key=lambda statement: statement.span))


def statements(text: str) -> Iterator[str]:
    """Bodies first: what they no longer use goes at one stroke."""
    scopes = [(holder, [s for s in own if _may_go(s)]) for holder, own in syntax.scopes(text)]
    bodies = [own for holder, own in scopes if holder and _is_body(holder)]
    bodies = [own for own in bodies if own[1:] or (own and own[0].words[0] != "return")]
    others = [own for holder, own in scopes if not (holder and _is_body(holder))]
    for own in (*sorted(bodies, key=lambda own: -_size(own)), *others):
        yield from _without_parts(text, own)


def _is_body(holder: Statement) -> bool:
    return not holder.is_type and "namespace" not in holder.words[:2]


def _size(own: list[Statement]) -> int:
    return sum(statement.span.end - statement.span.start for statement in own)


def _may_go(statement: Statement) -> bool:
    words = statement.words
    return bool(words) and not words[0].startswith("#") and "main" not in words[:3]


def _without_parts(text: str, own: list[Statement]) -> Iterator[str]:
    return (syntax.without(text, part) for part in _parts(own))


def _parts(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Halves, quarters and so on, each time from the end, where nothing depends on them."""
    size = len(items)
    while size:
        size = (size + 1) // 2 if size > 1 else size
        yield from (items[max(0, end - size) : end] for end in range(len(items), 0, -size))
        size = 0 if size == 1 else size


def type_lists(text: str) -> Iterator[str]:
    """Template arguments hold the types that a test covers."""
    return _shorter_lists(text, "<")


def value_lists(text: str) -> Iterator[str]:
    return _shorter_lists(text, "{")


def _shorter_lists(text: str, bracket: str) -> Iterator[str]:
    for spans in _lists(syntax.tokens(text), bracket):
        whole = Span(spans[0].start, spans[-1].end)
        for part in _parts(spans):
            kept = (text[slice(*span)] for span in spans if span not in part)
            yield syntax.replaced(text, [(whole, ", ".join(kept))])


def _lists(row: list[Token], bracket: str) -> Iterator[list[Span]]:
    for index, token in enumerate(row):
        inner = token.inner
        if token.text == "<" and row[index - 1].text != "template":
            closing = syntax.closing_angle(row, index)
            inner = row[index + 1 : closing] if row[closing].text == ">" else []
        listed = token.text == bracket and all(each.text != ";" for each in inner)
        if listed and len(spans := syntax.elements(inner)) > 1:
            yield spans
        yield from _lists(token.inner, bracket)


def wrappers(text: str) -> Iterator[str]:
    """A condition, a loop or a block gives way to what it holds."""
    for _, own in syntax.scopes(text):
        for statement in (s for s in own if s.tokens[0].text in _CONTROL):
            bodies = [token.inside for token in statement.tokens if token.text == "{"]
            head = next((i for i, t in enumerate(statement.tokens[:-1]) if t.text == "("), None)
            if head is not None and not bodies:
                bodies = [Span(statement.tokens[head + 1].span.start, statement.span.end)]
            for body in bodies:
                yield syntax.replaced(text, [(statement.span, text[slice(*body)])])


def bare_blocks(text: str) -> Iterator[str]:
    """Those that end their scope, so that nothing in them lives longer without the braces."""
    for _, own in syntax.scopes(text):
        for statement in (s for s in own[-2:] if s.words == ["{"]):
            if statement is own[-1] or own[-1].words[:1] == ["return"]:
                inside = text[slice(*statement.tokens[0].inside)]
                yield syntax.replaced(text, [(statement.span, inside)])


def conditionals(text: str) -> Iterator[str]:
    for found in _CONDITIONAL.finditer(text):
        for branch in (found["first"], found["second"] or ""):
            yield syntax.replaced(text, [(Span(*found.span()), branch)])


def includes_first(text: str) -> Iterator[str]:
    """Once each, where they can be precompiled."""
    if not _CONDITIONAL.search(text):
        yield _with_includes(text, _INCLUDE.findall(text))


def fewer_includes(text: str) -> Iterator[str]:
    """Not SYCL's own, which may declare what only the device pass needs."""
    names = _INCLUDE.findall(text)
    others = [name for name in names if not name.startswith("sycl/")]
    for part in (others, *_parts(others)) if others and not _CONDITIONAL.search(text) else ():
        yield _with_includes(text, [name for name in names if name not in part])


def one_sycl_header(text: str) -> Iterator[str]:
    """The one that every SYCL implementation has. It comes last, since it is slow to compile."""
    names = _INCLUDE.findall(text)
    if any(name.startswith("sycl/") for name in names):
        for kept in ((), ("sycl/ext/",)):
            own = [name for name in names if not name.startswith("sycl/") or name.startswith(kept)]
            yield _with_includes(text, ["sycl/sycl.hpp", *own])
            if "sycl/sycl.hpp" in names:
                return


def _with_includes(text: str, names: list[str]) -> str:
    lines = (f"#include <{name}>\n" for name in dict.fromkeys(names))
    return "".join([*lines, _INCLUDE.sub("", text)])
