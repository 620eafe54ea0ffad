"""Telling a document's format, without importing the libraries that read it."""

import re

from semisup_core.files.sources import File

PDF, WORD, ODT, HTML, MARKDOWN = "PDF", "Word", "OpenDocument", "HTML", "Markdown"
TEXT, EML, MSG, MBOX = "Text files", "Mail", "Outlook mail", "Mailbox"
SUFFIXES = {
    **{".pdf": PDF, ".docx": WORD, ".docm": WORD, ".odt": ODT, ".md": MARKDOWN},
    **{".markdown": MARKDOWN, ".html": HTML, ".htm": HTML, ".xhtml": HTML},
    **{".eml": EML, ".msg": MSG, ".mbox": MBOX, ".mbx": MBOX},
}
_HEADERS = rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?i:message-id|mime-version|received):"
_OPENINGS = {MBOX: rb"From \S* .*\n" + _HEADERS, EML: _HEADERS, HTML: rb"(?i)\s*<(!doctype )?html"}
"""How a file starts. Mail programs and crawlers save theirs with no ending, or any."""


def format_of(file: File) -> str | None:
    """Return a document's format, or None for plain text and for what is no document."""
    head = file.head(10_000)
    if head.startswith(b"%PDF-"):
        return PDF
    if file.suffix in SUFFIXES or file.suffix == ".txt":
        return SUFFIXES.get(file.suffix)
    return next((name for name, start in _OPENINGS.items() if re.match(start, head)), None)
