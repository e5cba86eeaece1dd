"""As much of C++'s syntax as it takes to cut a program into declarations and statements."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_LITERAL = r"""R"(?P<end>[^\s(]*)\((?s:.*?)\)(?P=end)"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_WORD = r"\d(?:[\w.]|'(?=\w)|(?<=[eEpP])[-+])*|\w+"
_COMMENT = re.compile(rf"(?P<kept>{_LITERAL}|{_WORD})|//.*|/\*(?s:.*?)\*/")
_TOKEN = re.compile(rf"#(?:\\\n|.)*|{_LITERAL}|{_WORD}|::|->|<=|>=|<<|==|\S")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_TYPES = ("struct", "class", "union", "enum")
#: After a closing brace, these go on with the same statement.
_CONTINUATIONS = (";", ",", ".", "(", "else", "catch")
_LABELS = ("public", "private", "protected")


class Span(NamedTuple):
    start: int
    end: int


@dataclass
class Token:
    text: str
    span: Span
    #: Of an opening bracket: what it holds. Its span then reaches to the closing one.
    inner: list["Token"] = field(default_factory=list)

    @property
    def inside(self) -> Span:
        return Span(self.span.start + 1, self.span.end - 1)


@dataclass
class Statement:
    """Or a declaration, or a directive."""

    tokens: list[Token]

    @property
    def span(self) -> Span:
        return Span(self.tokens[0].span.start, self.tokens[-1].span.end)

    @property
    def words(self) -> list[str]:
        """Its outermost tokens, without a template's parameters and attributes."""
        tokens = self.tokens
        while tokens[:1] and tokens[0].text == "template" and len(tokens) > 2:
            tokens = tokens[closing_angle(tokens, 1) + 1 :]
        kept = (t for t in tokens if not (t.text == "[" and t.inner and t.inner[0].text == "["))
        return [token.text for token in kept]

    @property
    def is_type(self) -> bool:
        return any(word in _TYPES for word in self.words[:1])

    @property
    def blocks(self) -> Iterator[Token]:
        """Its outermost braces, those of lambdas among its arguments too."""
        waiting = list(self.tokens)
        for token in waiting:
            if token.text == "{":
                yield token
            else:
                waiting += token.inner


def without_comments(text: str) -> str:
    return _COMMENT.sub(lambda found: found["kept"] or " ", text)


def without_strings(text: str) -> str:
    return re.sub(r'"(?:\\.|[^"\\\n])*"|#include.*', '""', text)


def tokens(text: str) -> list[Token]:
    top = Token("", Span(0, len(text)))
    open_ones = [top]
    for found in _TOKEN.finditer(text):
        if found[0] == _CLOSERS.get(open_ones[-1].text):
            closed = open_ones.pop()
            closed.span = Span(closed.span.start, found.end())
            continue
        open_ones[-1].inner.append(token := Token(found[0], Span(*found.span())))
        if token.text in _CLOSERS:
            open_ones.append(token)
    return top.inner


def closing_angle(row: list[Token], opening: int) -> int:
    """The last index, if nothing closes it."""
    depth = 0
    for index in range(opening, len(row)):
        depth += (row[index].text == "<") - (row[index].text == ">")
        if depth <= 0 or row[index].text == ";":
            return index
    return len(row) - 1


def statements(row: list[Token]) -> list[Statement]:
    found, current = [], Statement([])
    for index, token in enumerate(row):
        current.tokens.append(token)
        following = row[index + 1].text if index + 1 < len(row) else None
        if following is None or _ends(current, following):
            found.append(current)
            current = Statement([])
    return found


def _ends(statement: Statement, following: str) -> bool:
    first, last = statement.tokens[0].text, statement.tokens[-1].text
    if last == "{":
        # A constructor's body may follow the braces of a member's initialiser.
        goes_on = following in _CONTINUATIONS or (first != "{" and following == "{")
        return not (goes_on or first == "do" or statement.is_type)
    ended = last == ";" and following != "else"
    return ended or first.startswith("#") or (last == ":" and first in _LABELS)


def scopes(text: str) -> Iterator[tuple[Statement | None, list[Statement]]]:
    """The statements of the file and of each block, outermost first, each with its holder."""
    waiting: list[tuple[Statement | None, list[Token]]] = [(None, tokens(text))]
    for holder, row in waiting:
        yield holder, (own := statements(row))
        waiting += [(each, block.inner) for each in own for block in each.blocks]


def elements(row: list[Token]) -> list[Span]:
    """Of a list with commas."""
    found, index, first = [], 0, 0
    while index < len(row):
        if row[index].text == "<" and row[closing := closing_angle(row, index)].text == ">":
            index = closing
        if row[index].text == "," and index > first:
            found.append(Span(row[first].span.start, row[index - 1].span.end))
            first = index + 1
        index += 1
    return found + [Span(token.span.start, row[-1].span.end) for token in row[first : first + 1]]


def replaced(text: str, changes: Iterable[tuple[Span, str]]) -> str:
    """A change inside another is passed over."""
    pieces, done = [], 0
    for span, new in sorted(changes, key=lambda change: (change[0].start, -change[0].end)):
        if span.start >= done:
            pieces += [text[done : span.start], new]
            done = span.end
    return "".join([*pieces, text[done:]])


def without(text: str, removed: Iterable[Statement]) -> str:
    return replaced(text, ((statement.span, "") for statement in removed))
