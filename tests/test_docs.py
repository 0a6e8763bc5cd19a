"""Run the examples of each page from top to bottom, in an empty folder.

A block whose first line is a comment with a path is saved as that file. Other `python` blocks are
executed, and `pycon` blocks are doctests. In a `console` block, each `$` line is run, and each
line below it must appear in what it prints, but for `...`. It must exit with 1 if the first of
those lines is a verdict that means no, and otherwise with 0.
"""

import doctest
import re
import shlex
import shutil
import subprocess
from itertools import combinations
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]
PAGES += [CHECKOUT / "strategies" / "README.md"]
BLOCKS = {
    page: re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.M | re.S) for page in PAGES
}
RUNNABLE = [p for p in PAGES if {kind for kind, _ in BLOCKS[p]} & {"python", "pycon", "console"}]


@pytest.mark.slow
@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: str(page.relative_to(CHECKOUT)))
def test_the_examples(page, cli, no_extra_rounds):
    names = {"__name__": "__main__"}
    for tool in ("node", "javac", "mcs"):
        if re.search(f"{tool} [Bb]ot", page.read_text()) and not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    shutil.copytree(CHECKOUT / "examples", "examples")
    if page.parent.name == "strategies":
        shutil.copytree(page.parent, "strategies")
    for kind, text in BLOCKS[page]:
        if file := re.match(r"(?:#|//) (\S+\.(py|toml|js|java|cs))\n", text):
            Path(file[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(file[1]).write_text(text)
        elif kind == "python":
            exec(compile(text, page.name, "exec"), names)
        elif kind == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example).failed
        elif kind == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$).*\n)*)", text, re.M):
                tool, *words = shlex.split(command, comments=True)
                if tool != "arena":
                    subprocess.run([tool, *words], check=True)
                    continue
                result = cli(*words)
                status = 1 if shown.startswith(("refuted:", "not-")) else 0
                assert result.exit_code == status, result.output
                for part in re.split(r"\n|\.\.\.(?=\s|$)", shown):
                    assert " ".join(part.split()) in " ".join(result.stdout.split())


def test_the_guides_can_be_followed_in_one_folder():
    guides = [CHECKOUT / "README.md", *(CHECKOUT / "docs").glob("*.md")]
    named = [set(re.findall(r"--out (results/\w+)", page.read_text())) for page in guides]
    assert [one & other for one, other in combinations(named, 2) if one & other] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", page.read_text(), flags=re.S), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [*PAGES, CHECKOUT / "CHANGELOG.md"], ids=lambda page: str(page.relative_to(CHECKOUT))
)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)#?([\w-]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme, *others = PAGES
    assert [p for p in others if f"({p.relative_to(CHECKOUT)})" not in readme.read_text()] == []
