#!/usr/bin/env python3
"""Usage: make_man.py docs/cli.md VERSION. Prints that page as gst-top(1); it knows only the Markdown that the page uses."""

import re
import sys
from pathlib import Path
from typing import Iterator, List

NAME = "gst-top - show which element limits a GStreamer pipeline, why, and what to change"


def literal(text: str) -> str:
    """Text that can be pasted into a shell as it is shown."""
    glyphs = {"\\": r"\e", "-": r"\-", "'": r"\(aq", "~": r"\(ti", "^": r"\(ha", "`": r"\(ga"}
    return r"\&" + "".join(glyphs.get(c, c if c.isascii() else rf"\[u{ord(c):04X}]") for c in text)


def prose(text: str) -> str:
    text = re.sub(r"\[([^]`]+)\]\(([^)#]+)[^)]*\)", r"\1 (\2)", text)
    text = re.sub(r"\[([^]`]+)\]\(#[^)]*\)", r"\1", text)
    parts = re.split(r"`([^`]+)`|\*\*([^*]+)\*\*", text)
    return "".join(rf"\fB{literal(part)}\fR" if i % 3 else literal(part) for i, part in enumerate(parts) if part)


def table(lines: List[str]) -> Iterator[str]:
    headings, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
    for term, meaning, *others in rows:
        yield from (".TP", prose(term), prose(meaning))
        for heading, other in zip(headings[2:], others):
            yield from (".br", prose(f"{heading}: {other}"))


def block(text: str) -> Iterator[str]:
    lines = text.splitlines()
    if text.startswith("# "):
        yield from (".SH NAME", literal(NAME), ".SH SYNOPSIS")
    elif text.startswith("## "):
        yield f".SH {text[3:].upper()}"
    elif text.startswith("```"):
        yield from (".PP", ".EX", *map(literal, lines[1:-1]), ".EE")
    elif text.startswith("|"):
        yield from table(lines)
    elif text.startswith("- "):
        for item in text[2:].split("\n- "):
            yield from (r".IP \(bu 2", prose(" ".join(item.split())))
    else:
        yield from (".PP", prose(" ".join(lines)))


def main(page: str, version: str) -> None:
    blocks = re.findall(r"```.*?```|\S.*?(?=\n\n|\n*\Z)", Path(page).read_text(encoding="utf-8"), re.DOTALL)
    body = "\n".join(line for text in blocks for line in block(text))
    print(".nr HY 0", f'.TH GST\\-TOP 1 "" "gst\\-top {version}" "User Commands"', ".nh", ".ad l", sep="\n")
    print(re.sub(r"^(\.SH .*)\n\.PP$", r"\1", body, flags=re.MULTILINE))


if __name__ == "__main__":
    main(*sys.argv[1:])
