import re

import pytest

from manual import PAGES, prose


def relative_links(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    targets = re.findall(r'(?:\]\(|\b(?:src|href)=")([^)"\s]+)', text)
    return [target for target in targets if not re.match(r"\w+:", target)]


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    assert [link for link in relative_links(page) if not leads_somewhere(link, page)] == []


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("## The `walk`, again\n[a](#the-walk-again) [b](#gone) [c](gone.md) [d](https://a.test/)")
    assert [link for link in relative_links(page) if not leads_somewhere(link, page)] == ["#gone", "gone.md"]
