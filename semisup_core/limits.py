"""The limits on what Semisup takes in. Each is listed in docs/files.md."""

MEGABYTE = 1024 * 1024

MAX_DOCUMENTS = 1_000_000
"""Rows in a project, and so in an import. `semisup predict` takes any number."""

MAX_CLASSES = 1_000

MAX_LEVELS = 3
"""Of a tree of classes."""

MAX_UPLOAD_BYTES = 200 * MEGABYTE
"""One file sent through the browser."""

MAX_UNPACKED_BYTES = 1024 * MEGABYTE
"""What is held in memory at once: an import, or a zip, workbook or JSON file once unpacked."""

MAX_TEXT_CHARACTERS = 10_000_000
"""One text or cell."""

MAX_PAGES = 2_000
"""One PDF."""

MAX_MARKUP_BYTES = 32 * MEGABYTE
"""One web page, or one Markdown, Word or OpenDocument file, unpacked and without its pictures."""

MAX_REQUEST_TEXTS, MAX_REQUEST_BYTES = 1_000, 2 * MEGABYTE
"""One request to `semisup serve`."""
MAX_COLUMNS = 2_000

MAX_JSON_DEPTH = 50

MAX_BACKUP_BYTES = 4096 * MEGABYTE
"""A project's backup, once unpacked."""
MIN_DOCUMENTS = 5
"""The texts that a word must be in for a shareable model to hold it, unless the user says."""

DEMO_JOBS_RUNNING, DEMO_JOBS_WAITING = 2, 20


def lower_for_demo() -> None:
    """Hold this process to what a small machine can do for many strangers. See docs/demo.md."""
    global MAX_DOCUMENTS, MAX_UPLOAD_BYTES, MAX_UNPACKED_BYTES, MAX_MARKUP_BYTES
    MAX_DOCUMENTS, MAX_UPLOAD_BYTES = 5_000, 2 * MEGABYTE
    MAX_UNPACKED_BYTES = MAX_MARKUP_BYTES = 10 * MEGABYTE
