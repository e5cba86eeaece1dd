"""Writes a function that is called once in the place of its call."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sycl_suite.reducing import syntax, unused
from sycl_suite.reducing.syntax import Span, Statement, Token

_SIMPLE = re.compile(r"[\w:.]+(?:<[^()]*>)?")
#: Over a pack of one.
_FOLD = re.compile(r"^\((.*),\s*\.\.\.\s*\);$", re.S)


@dataclass
class _Call:
    span: Span
    types: list[str]
    arguments: list[str]


def candidates(text: str) -> Iterator[str]:
    row = syntax.tokens(text)
    for function in syntax.statements(row):
        name = unused.name_of(function)
        is_defined = function.words[-2:] == ["(", "{"] and not function.is_type
        if (
            name
            and is_defined
            and len(re.findall(rf"\b{name}\s*[(<]", syntax.without_strings(text))) == 2
        ):
            for call in _calls(text, row, name):
                if call.span.start > function.span.end:
                    changes = [(function.span, ""), _in_place(text, function, call)]
                    yield syntax.replaced(text, changes)


def _calls(text: str, row: list[Token], name: str) -> Iterator[_Call]:
    for index, token in enumerate(row[:-1]):
        if token.text == name:
            end = syntax.closing_angle(row, index + 1) if row[index + 1].text == "<" else index
            for opening in (each for each in row[end + 1 : end + 2] if each.text == "("):
                lists = (_texts(text, each) for each in (row[index + 2 : end], opening.inner))
                yield _Call(Span(token.span.start, opening.span.end), *lists)
    for token in row:
        yield from _calls(text, token.inner, name)


def _texts(text: str, row: list[Token]) -> list[str]:
    return [text[slice(*span)] for span in syntax.elements(row)]


def _in_place(text: str, function: Statement, call: _Call) -> tuple[Span, str]:
    tokens, body = function.tokens, text[slice(*function.tokens[-1].inside)].strip()
    is_template = tokens[0].text == "template"
    types = _texts(text, tokens[2 : syntax.closing_angle(tokens, 1)]) if is_template else []
    deduced = [_name(each) for each in types[len(call.types) :]]
    values, declarations = {}, []
    for index, parameter in enumerate(_texts(text, tokens[-2].inner)):
        declared, _, default = parameter.partition("=")
        name, argument = _name(declared), [*call.arguments[index:], default.strip()][0]
        uses = len(re.findall(rf"\b{name}\b", body))
        if _SIMPLE.fullmatch(argument) or (argument.startswith("[") and uses == 1):
            values[name] = argument
        elif uses:
            generic = any(re.search(rf"\b{each}\b", declared) for each in deduced)
            declarations.append(f"{f'auto &&{name}' if generic else declared} = {argument};")
    values |= dict(zip(map(_name, types), call.types, strict=False))
    whole = " ".join([*declarations, _FOLD.sub(r"\1;", body)])
    whole = re.sub(r'"(?:\\.|[^"\\])*"|(?<![.>\w])\w+', lambda w: values.get(w[0], w[0]), whole)
    if returned := re.fullmatch(r"return ([^;]*);", whole):
        return call.span, f"({returned[1]})"
    return Span(call.span.start, call.span.end + 1), f"{{ {whole} }}"


def _name(declaration: str) -> str:
    return "".join(re.findall(r"\w+", declaration.partition("=")[0])[-1:])
