"""Removes at one stroke the declarations that nothing names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from sycl_suite.reducing import syntax
from sycl_suite.reducing.syntax import Statement

#: The language calls these without naming them.
_IMPLICIT = {"main", "begin", "end", "operator", "static_assert", "what"}
_NAME = re.compile(r"[A-Za-z_]\w*")


def candidates(text: str) -> Iterator[str]:
    yield _swept(text, members=True)
    yield _swept(text, members=False)


def _swept(text: str, *, members: bool) -> str:
    has_main = re.search(r"\bmain\s*\(", text)
    while True:
        declarations = defaultdict(list)
        for name, statement in _declarations(text, members=members):
            declarations[name].append(statement)
        # A test that only compiles has its point at the end.
        roots = _IMPLICIT if has_main else _IMPLICIT | _last_name(text)
        uses = _names_in(text)
        unused = [
            statement
            for name, own in declarations.items()
            if name not in roots
            and uses[name] == sum(_names_in(text[slice(*s.span)])[name] for s in own)
            for statement in own
        ]
        if not unused:
            return text
        text = syntax.without(text, unused)


def _names_in(text: str) -> Counter[str]:
    return Counter(_NAME.findall(syntax.without_strings(text)))


def _last_name(text: str) -> set[str]:
    return {name_of(statement) for statement in syntax.statements(syntax.tokens(text))[-1:]}


def _declarations(text: str, *, members: bool) -> Iterator[tuple[str, Statement]]:
    for holder, statements in syntax.scopes(text):
        at_top = not holder or "namespace" in holder.words[:2]
        in_class = members and holder and holder.is_type and "enum" not in holder.words[:1]
        for statement in statements if at_top or in_class else ():
            words, name = statement.words, name_of(statement)
            # A data member counts towards the layout.
            is_method = "(" in words and not {"virtual", "override", "~"} & {*words}
            if name and (at_top or (is_method and holder and name != name_of(holder))):
                yield name, statement


def name_of(statement: Statement) -> str:
    """What it declares; empty if that is not plain."""
    words = statement.words
    if not words or {"operator", "namespace"} & {*words} or words[0].startswith("#"):
        return ""
    if statement.is_type:
        skipped = ("struct", "class", "union", "enum", "alignas", "(")
        rest = [word for word in words if word not in skipped]
        # A specialisation, or one that declares a variable too.
        plain = rest[1:2] not in (["<"], ["::"]) and words[-2:-1] in (["{"], rest[:1])
        return rest[0] if plain and _NAME.fullmatch(rest[0]) else ""
    ends = (index for index, word in enumerate(words) if word in ("(", "=", "{", "[", ";"))
    head = words[: next(ends, 0)]
    return head[-1] if len(head) > 1 and head[-2] != "::" and _NAME.fullmatch(head[-1]) else ""
