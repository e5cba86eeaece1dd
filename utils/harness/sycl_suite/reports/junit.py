"""JUnit XML, with retries in the elements that Maven Surefire defined for them."""

from collections import defaultdict
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from sycl_suite.model import Attempt, Result, Run, Verdict
from sycl_suite.reports import summary
from sycl_suite.reports.summary import printable

_ELEMENTS = {
    Verdict.REGRESSION: "failure",
    Verdict.HANG: "failure",
    Verdict.FIXED: "failure",
    Verdict.INFRASTRUCTURE: "error",
    Verdict.PREEXISTING: "skipped",
    Verdict.KNOWN: "skipped",
    Verdict.SKIPPED: "skipped",
}


def render(run: Run) -> str:
    by_device = defaultdict(list)
    for result in summary.with_gap(run):
        by_device[result.device].append(result)
    root = Element("testsuites", name="sycl-suite")
    for device, results in sorted(by_device.items()):
        suite = _add(root, "testsuite", name=device)
        _add(_add(suite, "properties"), "property", name="toolchain", value=run.toolchain)
        for result in results:
            _add_case(suite, result)
        _count(suite)
    _count(root)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    element = ElementTree.SubElement(parent, tag, {k: printable(v) for k, v in attributes.items()})
    element.text = printable(text)
    return element


def _count(group: Element) -> None:
    cases = list(group.iter("testcase"))
    group.set("tests", str(len(cases)))
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        group.set(attribute, str(sum(case.find(tag) is not None for case in cases)))
    group.set("time", f"{sum(float(case.attrib['time']) for case in cases):.3f}")


def _add_case(suite: Element, result: Result) -> None:
    seconds = f"{result.duration:.3f}"
    case = _add(suite, "testcase", classname=result.device, name=result.test, time=seconds)
    properties = _add(case, "properties")
    for name in ("device", "verdict", "outcome", "reason", "reproduce"):
        _add(properties, "property", name=name, value=getattr(result, name))
    failed = [attempt for attempt in result.attempts if attempt.outcome.failed]
    tag = _ELEMENTS.get(result.verdict)
    if tag:
        message = "; ".join([f"{result.verdict}: {result.reason}", *summary.causes(result)])
        _add(case, tag, failed.pop(0).log if failed else "", message=message, type=result.verdict)
    for attempt in failed:
        _add_retry(case, "rerunFailure" if tag else "flakyFailure", attempt)


def _add_retry(case: Element, tag: str, attempt: Attempt) -> None:
    retry = _add(case, tag, message=attempt.signature, type=attempt.outcome)
    _add(retry, "stackTrace", attempt.log)
