"""What every report says of a run, in the same words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from sycl_suite.model import (
    LACKS,
    NO_DEVICE,
    ExitStatus,
    Outcome,
    Result,
    Run,
    Verdict,
    day,
)
from sycl_suite.statistics import Rate, chance_of_so_many
from sycl_suite.tracker.entries import titled
from sycl_suite.verdicts import signatures

_SHOWN_CAUSES = 3
_SHOWN_GROUPS = 5
#: Hangs that gather on one machine are pointed out when chance explains it less often than this.
_COINCIDENCE = 0.05
_SILENT_COMMANDS = re.compile(r"^\$ .*\n(?=\$ )", re.MULTILINE)
# Control characters and what XML forbids.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """`text` with nothing that could steer a terminal or break an XML parser."""
    return _UNPRINTABLE.sub("\ufffd", signatures.ESCAPES.sub("", text).replace("\r\n", "\n"))


def headline(run: Run) -> str:
    blocking = sum(result.verdict.blocks for result in run.results)
    return {
        ExitStatus.OK: "Nothing blocks",
        ExitStatus.BLOCKED: "1 result blocks" if blocking == 1 else f"{blocking} results block",
        ExitStatus.USAGE: "No test ran",
        ExitStatus.INFRASTRUCTURE: "No verdict: a machine or a device is at fault"
        if run.complete
        else "No verdict: the run is incomplete",
    }[run.exit_status]


def counts(run: Run) -> dict[Verdict, int]:
    found: Counter[Verdict] = Counter()
    for result in run.results:
        # A log may count its passes without naming them.
        unnamed = re.fullmatch(r"\((\d+) more tests\)", result.test)
        found[result.verdict] += int(unnamed[1]) if unnamed else 1
    return {verdict: found[verdict] for verdict in Verdict if found[verdict]}


def tally(run: Run) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in counts(run).items())


def noteworthy(run: Run) -> list[Result]:
    return [result for result in run.by_urgency() if result.verdict.noteworthy or result.advice]


def with_gap(run: Run) -> list[Result]:
    """For formats that have only results: one more, if the others would look green wrongly."""
    results = run.by_urgency()
    if not run.complete or run.exit_status is ExitStatus.USAGE:
        results.append(Result("(the run)", NO_DEVICE, Verdict.INFRASTRUCTURE, [], headline(run)))
    return results


def setting(run: Run) -> str:
    revision = titled(run.revision, run.subject)
    facts = {"revision": revision, "toolchain": run.toolchain, "injected": run.inject}
    return ", ".join([*(f"{k} {v}" for k, v in facts.items() if v), day(run.started)])


def safe_link(link: str) -> str:
    """Or nothing: a result file may hold anything in its place."""
    return link if re.fullmatch(r"https://[\w./:%~+-]+", link) else ""


def remarks(run: Run) -> list[str]:
    """What several results have in common."""
    blocking = (result for result in run.results if result.verdict.blocks)
    groups = list(signature_groups(blocking).items())[:_SHOWN_GROUPS]
    alike = [f"{len(group)} results fail alike: {text}" for text, group in groups if group[1:]]
    return alike + _lacks(run) + suspect_machines(hangs_by_machine(run))


def _lacks(run: Run) -> list[str]:
    tests = defaultdict(set)
    for result in run.results:
        if result.verdict is Verdict.SKIPPED and result.reason.startswith(LACKS):
            tests[result.reason.removeprefix(LACKS)].add(result.test)
    return [
        f"The emulator lacks what {len(names)} test{'s need' if len(names) > 1 else ' needs'} "
        f"({feature}): {', '.join(sorted(names))}"
        for feature, names in sorted(tests.items())
    ]


def facts(result: Result) -> list[tuple[str, str]]:
    """What a reader needs beside the verdict and its reason."""
    listed = [("cause", cause) for cause in causes(result)]
    if result.causes:
        since = f", since {result.since}" if result.since else ""
        listed.append(("tracked", f"yes{since}" if result.tracked else "no, this is new"))
    if result.elsewhere:
        listed.append(("elsewhere", result.elsewhere))
    if result.layer:
        listed += [("layer", result.layer), *(("evidence", each) for each in result.evidence)]
    if result.reproduce and result.verdict.noteworthy:
        listed.append(("reproduce", result.reproduce))
    if result.advice:
        listed.append(("next", result.advice))
    return listed


def causes(result: Result) -> list[str]:
    """The first few causes in the test's own words, with the values that signatures leave out."""
    attempt, lines = result.failing_attempt, []
    for cause in result.causes[:_SHOWN_CAUSES]:
        words = cause.message.strip()[:500] or cause.signature
        if cause.signature == signatures.TIMED_OUT and attempt and attempt.time_limit:
            words = f"still running after {attempt.time_limit:.4g} s"
        lines.append(f"{cause.case}: {words}" if cause.case else words)
    if len(result.causes) > _SHOWN_CAUSES:
        lines.append(f"and {len(result.causes) - _SHOWN_CAUSES} more")
    return lines


def excerpt(text: str, lines: int) -> str:
    """The start and the end of `text`, less the commands that passed without a word."""
    text = _SILENT_COMMANDS.sub("", printable(text))
    kept = [line[:300] for line in text.strip("\n").splitlines()]
    if len(kept) > lines:
        head = lines // 3
        kept[head : head - lines] = [f"[{len(kept) - lines} lines left out]"]
    return "\n".join(kept)


def signature_groups(results: Iterable[Result]) -> dict[str, list[Result]]:
    """Results that fail alike, the largest group first."""
    groups = defaultdict(list)
    for result in results:
        for signature in dict.fromkeys(cause.signature for cause in result.causes):
            groups[signature].append(result)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def hangs_by_machine(run: Run) -> dict[str, Rate]:
    hangs: dict[str, Rate] = defaultdict(Rate)
    for result in run.results:
        if result.outcome.ran:
            hung = any(attempt.outcome is Outcome.HANG for attempt in result.attempts)
            hangs[result.machine] += Rate(hung, 1)
    return hangs


def suspect_machines(hangs: dict[str, Rate]) -> list[str]:
    """A sentence on each machine that has more than its share of the timeouts."""
    total = sum(hangs.values(), Rate())
    sentences = []
    for machine, here in sorted(hangs.items()):
        others = Rate(total.events - here.events, total.trials - here.trials)
        if here.events > 1 and chance_of_so_many(here, others) * len(hangs) < _COINCIDENCE:
            sentences.append(
                f"Timeouts gather on the machine {machine}: {here.events} of its {here.trials} "
                f"results hung, against {others.events} of {others.trials} elsewhere."
            )
    return sentences
