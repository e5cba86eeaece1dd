"""A summary for a pull request: a table of what matters, then each failure's details."""

import re

from sycl_suite.model import Result, Run
from sycl_suite.reports import summary, terminal

#: GitHub refuses a comment of more than 65,536 characters; the table and the details get half each.
_PART_LENGTH = 30_000
_CELL_LENGTH = 400
# An underscore between two letters is no emphasis.
_ACTIVE = re.compile(r"[\\`*{}\[\]<>&|~#@!$]|(?<![^\W_])_|_(?![^\W_])")


def render(run: Run) -> str:
    results = summary.noteworthy(run)
    parts = [f"## sycl-suite: {summary.headline(run)}", summary.tally(run)]
    link = summary.safe_link(run.link) and f" ([the commit]({run.link}))"
    parts += [text(summary.setting(run)) + link, *map(text, summary.remarks(run))]
    if results:
        head = "| Verdict | Test | Device | Why |\n|---|---|---|---|\n"
        parts.append(head + _within_limit([_row(result) for result in results]))
        parts.append(_within_limit([_details(result) for result in results if result.causes]))
    return "\n\n".join(filter(None, parts)) + "\n"


def _within_limit(pieces: list[str]) -> str:
    length = 0
    for index, piece in enumerate(pieces):
        length += len(piece) + 1
        if length > _PART_LENGTH:
            return "\n".join([*pieces[:index], f"\n{len(pieces) - index} more are left out here."])
    return "\n".join(pieces)


def text(words: str) -> str:
    """`words` on one line, with nothing that Markdown or HTML would act on."""
    line = " ".join(summary.printable(words).split())[:_CELL_LENGTH]
    return re.sub(_ACTIVE, lambda found: f"&#{ord(found[0])};", line)


def _row(result: Result) -> str:
    verdict = f"**{result.verdict}**" if result.verdict.blocks else result.verdict
    why = "<br>".join(map(text, [result.reason or result.advice, *summary.causes(result)[:1]]))
    return f"| {verdict} | {text(result.test)} | {text(result.device)} | {why} |"


def _details(result: Result) -> str:
    title, body = f"{result.verdict}: {text(result.label)}", block(terminal.describe(result))
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"


def block(body: str, language: str = "text") -> str:
    fence = _backticks(body, 3)
    return f"{fence}{language}\n{summary.printable(body).rstrip()}\n{fence}"


def code(words: str) -> str:
    """Unlike `text`, it stays readable where Markdown is not rendered, as in a title."""
    line = " ".join(summary.printable(words).split())[:_CELL_LENGTH]
    fence, space = _backticks(line, 1), " " * ("`" in line)
    return f"{fence}{space}{line}{space}{fence}"


def _backticks(content: str, fewest: int) -> str:
    return "`" * max(fewest, 1 + max(map(len, re.findall("`+", content)), default=0))
