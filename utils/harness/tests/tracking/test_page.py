"""The HTML report, in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from sycl_suite.reports import html as page

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
OFFLINE = "--disable-background-networking --disable-component-update --disable-sync --disable-quic"
MARKUP = '<img src=x onerror="document.title=1">.cpp'
# Acts as a reader would, and leaves what it saw where --dump-dom shows it.
READER = """<script>
const seen = {title: document.title, images: document.images.length};
const visible = (query) => [...document.querySelectorAll(query)].filter((e) => e.checkVisibility());
const texts = (query) => visible(query).map((e) => e.innerText.trim());
seen.rows = texts("#grid tbody th");
seen.cells = texts("#grid td");
seen.strip = visible("#grid tr[data-test='broken.cpp'] i").map((e) => e.offsetHeight);
seen.flakes = texts("#flakes tbody td")[0];
seen.signatures = texts("#signatures tbody td:nth-child(2)");
seen.overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;
document.querySelector("input[value=pass]").click();
seen.withoutPasses = texts("#grid tbody th");
search.value = "FLAKE";
search.dispatchEvent(new Event("input", {bubbles: true}));
seen.searched = texts("#grid tbody th");
addEventListener("hashchange", () => {
  seen.logsAtFirst = texts("pre");
  visible(".result:target details summary")[0].click();
  seen.logs = texts("pre");
  document.body.replaceChildren(`seen=${JSON.stringify(seen)}=seen`);
});
visible("#grid a")[0].click();
</script>"""


def browse(path):
    command = [BROWSER, "--headless", "--disable-gpu", "--no-first-run", *OFFLINE.split()]
    command += ["--no-sandbox"] * (os.geteuid() == 0)
    command += [f"--user-data-dir={path.parent}/profile", "--window-size=500,800"]
    command += ["--virtual-time-budget=5000", "--dump-dom", path.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=300).stdout
    return json.loads(html.unescape(re.search("seen=({.*})=seen", dom)[1]))


@pytest.mark.skipif(not BROWSER, reason="needs chromium on PATH")
def test_a_reader_can_find_filter_and_open_results(desk):
    scripts = {"good.cpp": "p", "flake.cpp": "lp", "broken.cpp": "f", MARKUP: "h"}
    judge = desk.judge(complete=True)
    for test in scripts:
        desk.history("p", "p", test=test)
    judge.run.results = [desk.result(s, test, judge=judge) for test, s in scripts.items()]
    text = page.render(judge.run, desk.db)
    assert not re.search(r"<(link|script|img)[^>]*(src|href)=", text)
    path = desk.folder / "report.html"
    path.write_text(text.replace("</body>", READER))

    seen = browse(path)
    assert (seen["title"], seen["images"]) == ("sycl-suite: 2 results block", 0)
    assert seen["rows"] == ["broken.cpp", MARKUP, "flake.cpp", "good.cpp"]
    assert seen["cells"] == ["regression", "hang", "flaky", "pass"]
    assert seen["strip"] == [5, 5, 12]
    assert seen["flakes"].startswith("1/3 = 33.3%")
    assert (seen["signatures"], seen["overflow"]) == (["2", "1"], 0)
    assert (seen["withoutPasses"], seen["searched"]) == (seen["rows"][:3], ["flake.cpp"])
    assert seen["logsAtFirst"] == []
    assert [log.splitlines()[0] for log in seen["logs"]] == ["load: lane 1: got 0, expected 2"]
