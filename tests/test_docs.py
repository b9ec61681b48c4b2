"""The manual keeps up with the product."""

import doctest
import re
from pathlib import Path

from stdlore.cli.app import COMMANDS
from stdlore.server.tools import INDEXING, READING

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob(".github/*.md")]


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_api_examples_run(library):
    outcome = doctest.testfile(str(ROOT / "docs/api.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted > 10
    assert not outcome.failed


def test_every_command_is_documented():
    assert [name for name in COMMANDS if f"`stdlore {name}" not in text("docs/commands.md")] == []


def test_every_tool_and_argument_is_documented():
    rows = {line.split("`")[1]: line for line in reversed(text("docs/tools.md").splitlines()) if line.count("`") > 1}
    for tool in READING:
        assert [p.name for p in tool.parameters if p.name != "project" and p.name not in rows[tool.name]] == []
    assert [tool.name for tool in INDEXING if tool.name not in text("docs/sites.md")] == []


def test_every_setting_is_documented():
    used = {name for path in ROOT.glob("src/**/*.py") for name in re.findall(r"\bSTDLORE_[A-Z_]*[A-Z]\b", text(path))}
    assert used == set(re.findall(r"STDLORE_[A-Z_]+", text("docs/settings.md")))


def test_the_readme_lists_every_page():
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in text("README.md")] == []


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in PAGES:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", text(page))
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in headings(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def headings(page):
    titles = re.findall(r"(?m)^#+ (.*)", text(page))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"(?m)^(?:\$ )?(.*pytest.*)$", text("README.md"))
    assert command in text(".ci/run")
