"""The manual's links lead somewhere, and the files that it names exist."""

import re
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/live"))
import harness  # noqa: E402

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def find_all(pattern):
    return [(page, found) for page in PAGES for found in re.findall(pattern, page.read_text())]


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if not anchor or not target.exists():
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
    return anchor in (re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)


class Manual(unittest.TestCase):
    def test_links(self):
        links = find_all(r"\]\((?!https:)([^)\s]+)\)")
        self.assertGreater(len(links), 50)
        self.assertEqual([(page.name, link) for page, link in links if not leads_somewhere(page, link)], [])

    def test_source_files(self):
        files = find_all(r"`((?:\.ci|\w+)/[\w/]+\.(?:c|h|py))\b")
        self.assertGreater(len(files), 20)
        self.assertEqual([(page.name, file) for page, file in files
                          if not (ROOT / file).exists() and not (ROOT / "src" / file).exists()], [])


if __name__ == "__main__":
    harness.main()
