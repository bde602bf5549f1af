"""The shape of the code, and the docs that mirror it."""

import re
import subprocess
import sys
from pathlib import Path

from combotui.formats.assumptions import SWITCHES
from combotui.tui.keys import GROUPS

ROOT = Path(__file__).parents[1]


def loaded_by(*modules):
    code = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    return set(subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split())


def test_the_screen_starts_without_the_planner():
    assert "combotui.planner.advisor" not in loaded_by("combotui.cli", "combotui.tui.app")


def test_the_docs_list_every_assumption_and_key():
    def missing(names, page):
        return [name for name in names if f"`{name}`" not in (ROOT / "docs" / page).read_text("utf-8")]

    assert missing(SWITCHES, "reference/assumptions.md") == []
    assert missing([action.id for group in GROUPS.values() for action in group], "player/keys.md") == []


def test_every_link_in_the_docs_leads_somewhere():
    root = Path(__file__).parents[1]
    for page in [*root.glob("*.md"), *root.glob("docs/*/*.md")]:
        for name, anchor in re.findall(r"\]\(([^:)#]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else []
            slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert not anchor or anchor in slugs, (page.name, name, anchor)
