"""A bug report on one failure, in Markdown, for somebody who has never heard of this suite."""

import platform
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from sycl_suite.model import Result, Run, day
from sycl_suite.reports import summary
from sycl_suite.reports.markdown import block, code, text
from sycl_suite.statistics import Rate
from sycl_suite.tracker.entries import Entry, short
from sycl_suite.tracker.history import History

_TITLE_LENGTH, _OUTPUT_LINES = 110, 40
#: GitHub refuses an issue of more than 65,536 characters.
_LONGEST_SOURCE = 40_000
_VALUES = re.compile(r"(?P<what>.*?):? ?got (?P<got>.*), expected (?P<expected>.*)")


@dataclass
class Bug:
    run: Run
    result: Result
    history: History
    #: A standalone program, its file's name, and the commands that build and run it.
    source: str = ""
    file: str = ""
    commands: list[str] = field(default_factory=list)
    #: What a reader should know of the reproducer, or why there is none.
    caveat: str = ""
    #: What the compiler says of its own version, and that commit's page.
    compiler: str = ""
    compiler_link: str = ""


def title(bug: Bug) -> str:
    result = bug.result
    cause = summary.causes(result)[0].splitlines()[0]
    cause = cause if len(cause) <= _TITLE_LENGTH else f"{cause[: _TITLE_LENGTH - 3]}..."
    layer = "" if result.layer.startswith("undetermined") else result.layer
    return f"{layer and f'({layer}) '}{code(result.label)}: {code(cause)}"


def render(bug: Bug) -> str:
    sections = {
        "Expected and got": _expected_and_got(bug.result),
        "Reproducer": _reproducer(bug),
        "Layer": _layer(bug.result),
        "History": _history(bug),
        "System": _system(bug),
    }
    parts = [f"# {title(bug)}"]
    for heading, paragraphs in sections.items():
        parts += [f"## {heading}", *paragraphs]
    return "\n\n".join(parts) + "\n"


def _expected_and_got(result: Result) -> Iterator[str]:
    cause, got = result.causes[0], summary.causes(result)[0]
    expected = "the test builds" if cause.outcome == "build-error" else "the test passes"
    if values := _VALUES.fullmatch(cause.message.strip()):
        where = " in ".join(map(code, filter(None, (values["what"], cause.case))))
        expected, got = code(values["expected"]) + (where and f" for {where}"), values["got"]
    yield _list({"Expected": expected, "Got": code(got), "Verdict": _verdict(result)})
    if (attempt := result.failing_attempt) and attempt.log:
        noise = re.compile(r"CASE .*: pass$|  rerun: |\$ ")
        printed = "\n".join(line for line in attempt.log.splitlines() if not noise.match(line))
        yield from [block(summary.excerpt(printed, _OUTPUT_LINES))] * bool(printed)


def _verdict(result: Result) -> str:
    return text(": ".join(filter(None, (result.verdict, result.reason))))


def _reproducer(bug: Bug) -> Iterator[str]:
    if len(bug.source) > _LONGEST_SOURCE:
        yield "The standalone program is too long to show: `sycl-suite reduce` shrinks it more."
    elif bug.source:
        yield f"{code(bug.file)}:"
        yield block(bug.source, "cpp")
        yield block("\n".join(bug.commands), "sh")
    if bug.caveat:
        yield text(bug.caveat)
    if bug.result.reproduce:
        yield "The test itself, with sycl-suite:"
        yield block(bug.result.reproduce, "sh")


def _layer(result: Result) -> Iterator[str]:
    yield f"**{text(result.layer or 'undetermined')}**"
    if result.evidence:
        yield "\n".join(f"- {text(each)}" for each in result.evidence)


def _history(bug: Bug) -> Iterator[str]:
    result, history = bug.result, bug.history
    ran = [attempt for attempt in result.attempts if attempt.outcome.ran]
    shown = Rate(sum(result.causes[0] in attempt.failure_set for attempt in ran), len(ran))
    facts = {}
    if bug.run.is_history and (seen := history.sightings(result.causes[:1])):
        good = history.last_without(result.causes[0], before=seen[1].finished)
        bad = history.first_with(result.causes[0], after=good.finished if good else 0)
        facts["Last good"] = _place(good) if good else "no pass is recorded"
        facts["First bad"] = _place(bad or seen[0])
        if good and bad and good.link and bad.link and good.link != bad.link:
            home, _, new = bad.link.rpartition("/commit/")
            between = f"{home}/compare/{good.link.rpartition('/')[2]}...{new}"
            facts["Range of revisions"] = summary.safe_link(between)
    else:
        facts["Range of revisions"] = "not known: no earlier run is recorded"
    past = history.rates.failing
    facts["Flake rate"] = f"it showed in {shown.events} of {shown.trials} attempts" + (
        f"; earlier runs flaked {text(str(past))}" if past.trials else ""
    )
    facts["Other devices"] = text(result.elsewhere)
    yield _list(facts)


def _place(entry: Entry) -> str:
    toolchain = entry.toolchain and f"toolchain {text(entry.toolchain)}"
    revision = _revision(entry.revision, entry.subject, entry.link)
    return ", ".join(filter(None, (revision, toolchain, day(entry.finished))))


def _revision(name: str, subject: str, link: str) -> str:
    shown = name and code(short(name))
    return f"{f'[{shown}]({link})' if summary.safe_link(link) else shown} {text(subject)}".strip()


def _system(bug: Bug) -> Iterator[str]:
    run, result = bug.run, bug.result
    facts = {
        "Revision": _revision(run.revision, run.subject, run.link),
        "Compiler": " ".join(
            filter(
                None,
                (
                    code(bug.compiler or run.toolchain or "not known"),
                    summary.safe_link(bug.compiler_link),
                ),
            )
        ),
        "Device": code(result.device),
        "Driver": code(result.driver.strip() or "not known"),
        "Planted fault": run.inject and code(run.inject),
        "System": text(_this_system() if result.machine == platform.node() else result.machine),
    }
    yield _list(facts)


def _this_system() -> str:
    with open("/proc/cpuinfo") as file:
        processor = re.findall(r"^model name\s*: (.*)", file.read(), re.M)[:1]
    release = platform.freedesktop_os_release().get("PRETTY_NAME", "")
    return ", ".join([release, f"Linux {platform.release()}", *processor])


def _list(facts: dict[str, str]) -> str:
    return "\n".join(f"- **{name}:** {value}" for name, value in facts.items() if value)
