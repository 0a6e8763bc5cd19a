"""A browser, on a desktop and on a phone."""

import re
import shutil
from pathlib import Path

import pytest

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
# Each figure, with its unit, that runs over two lines.
SPLIT_FIGURES = r"""() => {
  const found = [], texts = document.createTreeWalker(document.querySelector("main"), 4);
  while (texts.nextNode()) {
    for (const { 0: figure, index } of texts.currentNode.data.matchAll(/\d[\d.,]*\s?(%|.s\b)/g)) {
      const range = new Range();
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + figure.length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) found.push(figure);
    }
  }
  return found;
}"""
CLIPPED = """() => [...document.querySelectorAll("main *")]
  .filter((node) => getComputedStyle(node).overflowX !== "visible" && !node.matches("input"))
  .filter((node) => node.scrollWidth > node.clientWidth + 1
    || node.scrollHeight > node.clientHeight + 1)
  .map((node) => node.className)"""


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("there is no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(params=[1280, 390], ids=["desktop", "phone"])
def visit(request, browser):
    """Open a page, or its file. It may log nothing, fetch nothing, and hide or split nothing."""
    viewport = {"width": request.param, "height": 800}
    page = browser.new_page(viewport=viewport, permissions=["clipboard-read", "clipboard-write"])
    complaints, requests = [], []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda complaint: complaints.append(complaint))
    page.on("request", lambda request: requests.append(request.url))

    def visit(report):
        if isinstance(report, str):
            Path("report.html").write_text(report, encoding="utf-8")
            report = Path("report.html")
        page.goto(report.resolve().as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= request.param
        assert (page.evaluate(SPLIT_FIGURES), page.evaluate(CLIPPED)) == ([], [])
        return page

    yield visit
    page.close()
    assert complaints == []
    assert all(re.fullmatch(r"file:.*\.html", url) for url in requests)
