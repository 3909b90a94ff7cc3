"""Each folder of src/ includes only what the table in docs/architecture.md lets it use, and that table has no cycle."""

import graphlib
import re
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/live"))
import harness  # noqa: E402

# A library, its headers, and the only places that may include them.
LIBRARIES = [("GStreamer", r"gst/", ("tracer/", "source/", "app/")),
             ("curses", r"n?curses", ("ui/keyboard.c", "ui/terminal.c")),
             ("yajl", r"yajl/", ("export/json_writer.c",))]
FOLDERS = {path.name for path in (ROOT / "src").iterdir() if path.is_dir()}


def documented_uses():
    rows = re.findall(r"^\| `src/(\w+)/` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    return {folder: FOLDERS - {folder} if uses.strip() == "all" else FOLDERS & set(re.findall(r"\w+", uses))
            for folder, uses in rows}


def includes():
    """Yields each source file's path below src/, with each header that it includes."""
    for path in sorted((ROOT / "src").rglob("*.[ch]")):
        for header in re.findall(r'^\s*#\s*include ["<](.*)[">]', path.read_text(), re.MULTILINE):
            yield str(path.relative_to(ROOT / "src")), header


class Layers(unittest.TestCase):
    def test_folders_use_only_those_below_them(self):
        uses, allowed = documented_uses(), {}
        self.assertEqual(set(uses), FOLDERS)
        for folder in graphlib.TopologicalSorter(uses).static_order():
            allowed[folder] = {folder}.union(*(allowed[used] for used in uses[folder]))
        crossings = [(file, header) for file, header in includes() if header.split("/")[0] in FOLDERS | {".."}]
        self.assertGreater(len(crossings), 100)
        self.assertEqual([(file, header) for file, header in crossings
                          if header.split("/")[0] not in allowed[file.split("/")[0]]], [])

    def test_libraries_stay_in_their_places(self):
        for library, pattern, places in LIBRARIES:
            users = {file for file, header in includes() if re.match(pattern, header)}
            self.assertTrue(users, library)
            self.assertEqual({file for file in users if not file.startswith(places)}, set(), library)


if __name__ == "__main__":
    harness.main()
