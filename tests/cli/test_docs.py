import re
from pathlib import Path

import click
import pytest

from kvindex.cli import main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def leaves(group, prefix=()):
    for name, command in group.commands.items():
        yield from (
            leaves(command, (*prefix, name)) if isinstance(command, click.Group) else [((*prefix, name), command)]
        )


def test_every_command_and_option_is_documented():
    missing = {
        " ".join(path) for path, _ in leaves(main) if " ".join(path) not in MANUAL and f"`{path[-1]}" not in MANUAL
    }
    for _, command in leaves(main):
        missing |= {
            each.opts[0] for each in command.params if isinstance(each, click.Option) and each.opts[0] not in MANUAL
        }
    assert missing == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = (page.parent / file) if file else page
        assert target.exists(), file
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8")) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
