"""Plain text: a text on each line, in each paragraph or in each file, and fastText."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from semisup_core.files.columns import headings
from semisup_core.files.sources import TextFile, check_rows
from semisup_core.files.table import Findings, Layout, ReadOptions, Records
from semisup_core.wording import listed

_FASTTEXT_LABEL = re.compile(r"(?<![^\s\"])__label__(\S+)(?:\s+,(?=\s))?\s*")


def is_fasttext(sample: str) -> bool:
    lines = [line for line in sample.splitlines()[:200] if line.strip()]
    labeled = sum(bool(_FASTTEXT_LABEL.search(line)) for line in lines)
    return labeled > len(lines) / 2 or any(re.match('"*__label__', line) for line in lines)


def read_fasttext(text: TextFile, sample: str, findings: Findings) -> Records:
    def entries() -> Iterator[dict[str, Any]]:
        lines = text.lines()
        if re.search('(?m)^"__label__', sample):  # doccano writes its lines as a CSV's one column.
            lines = map(",".join, csv.reader(lines))
        first_words: dict[str, Counter[str]] = {}
        for line in filter(str.strip, lines):
            names = _FASTTEXT_LABEL.findall(line)
            words = _FASTTEXT_LABEL.sub("", line).partition("__comment__")[0].strip()
            if len(names) == 1 and len(seen := first_words.setdefault(names[0], Counter())) < 2:
                seen[words.partition(" ")[0]] += 1
            yield {"text": words, "label": names if len(names) > 1 else "".join(names)}
        for name, seen in first_words.items():
            if len(seen) == 1 and seen.total() > 1:
                findings.note(
                    f"Every text of {listed([name])} starts with {listed(seen)}. If that belongs "
                    "to the class's name, export as JSONL or CSV: fastText ends a name at a space."
                )

    layout = Layout("fastText", ("text",), "label", encoding=text.encoding)
    return Records(("text", "label"), entries(), layout)


def read_plain(text: TextFile, options: ReadOptions, findings: Findings) -> Records:
    """Read one text from each line or, if asked, from each paragraph."""
    per = options.text_per or "line"
    if options.text_per is None:
        findings.note("Read each line as one text (--text-per changes this).")

    def entries() -> Iterator[dict[str, str]]:
        runs = (lines for blank, lines in groupby(text.lines(), str.isspace) if not blank)
        texts = map("".join, runs) if per == "paragraph" else (line for run in runs for line in run)
        for place, one in enumerate(texts):
            guessed = options.header is None and headings.names_text(one)
            if place == 0 and (options.header or guessed):
                findings.note(f'Took the first line, "{one.strip()}", as a header.')
            else:
                yield {"text": one.rstrip("\r\n")}

    if findings.bounded:
        check_rows(text.file.name, sum(1 for _ in entries()))
    layout = Layout("Plain text", ("text",), encoding=text.encoding, text_per=per)
    return Records(("text",), entries(), layout)
