"""Results as JUnit XML, which CI servers read."""

from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

from straggler.core.results import Verdict
from straggler.report.text import printable

# CI servers count a skipped test as green, and `unchecked` must never look like a pass.
_ELEMENTS = {Verdict.FAIL: "failure", Verdict.ERROR: "failure", Verdict.UNCHECKED: "error"}


@dataclass(frozen=True)
class JUnitCase:
    name: str
    verdict: Verdict
    summary: str
    detail: str


def junit_xml(suite: str, cases: Sequence[JUnitCase]) -> bytes:
    elements = [_ELEMENTS.get(case.verdict) for case in cases]
    counts = {
        "tests": str(len(cases)),
        "failures": str(elements.count("failure")),
        "errors": str(elements.count("error")),
    }
    root = ElementTree.Element("testsuites", counts)
    parent = ElementTree.SubElement(root, "testsuite", counts, name=suite)
    for case, element in zip(cases, elements, strict=True):
        node = ElementTree.SubElement(
            parent, "testcase", classname=suite, name=printable(case.name)
        )
        about = {"message": printable(case.summary), "type": str(case.verdict)} if element else {}
        detail = ElementTree.SubElement(node, element or "system-out", about)
        detail.text = "\n".join(map(printable, case.detail.splitlines()))
    ElementTree.indent(root)
    content: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return content + b"\n"
