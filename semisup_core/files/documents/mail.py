"""Mail: each message's subject and own words, with its sender and date."""

import email
import email.policy
import re
from collections.abc import Iterator
from datetime import datetime

import quotequail
from oxmsg import Message

from semisup_core.files.documents.markup import html_to_text
from semisup_core.files.sources import File, check_markup_size

COLUMNS = ("sender", "date")
_MBOX_SEPARATOR = re.compile(rb"From \S* .*\d\d:\d\d")
_QUOTED_LINE = re.compile(r"(?m)^>.*\n?")


def read_eml(message: bytes) -> dict[str, str]:
    mail = email.message_from_bytes(
        message.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default
    )
    bodies = {}
    for kind in ("plain", "html"):
        if part := mail.get_body((kind,)):
            if part.get_content_charset("us-ascii") == "us-ascii":  # Many that say so are not.
                part.set_param("charset", "utf-8")
            bodies[kind] = part.get_content()
    date = mail["date"] and mail["date"].datetime
    return _entry(mail["subject"], bodies.get("plain"), bodies.get("html"), mail["from"], date)


def read_msg(file: File) -> dict[str, str]:
    with file.open() as stream:
        mail = Message.load(stream.read())
    sender = email.policy.default.header_fetch_parse("from", mail.sender or "")
    return _entry(mail.subject, mail.body, mail.html_body, sender, mail.sent_date)


def split_mbox(file: File) -> Iterator[bytes]:
    """Yield each message. The standard library's reader needs a file on disk."""
    lines: list[bytes] = []
    with file.open() as stream:
        for line in stream:
            if not _MBOX_SEPARATOR.match(line.removeprefix(b"\xef\xbb\xbf")):
                lines.append(line[1:] if line.startswith(b">From ") else line)
                continue
            if message := b"".join(lines).strip():
                yield message
            lines = []
    yield b"".join(lines)


def own_words(body: str) -> str:
    """Return a body without what it quotes. A bare forward gives the message that it passes on."""
    parts = quotequail.unwrap(body) or {}
    # A form or a timetable may have lines such as "From:" and "To:" too.
    if parts.get("type") == "forward" and not {"from", "subject"} <= parts.keys():
        parts = {}
    if parts:
        own = "\n\n".join(filter(None, [parts.get("text_top"), parts.get("text_bottom")]))
        body = own or (parts.get("text", "") if parts["type"] == "forward" else "")
    return re.sub(r"\n\s*\n", "\n\n", _QUOTED_LINE.sub("", body)).strip()


def _entry(
    subject: str | None,
    plain: str | None,
    page: str | None,
    sender: str | None,
    date: datetime | None,
) -> dict[str, str]:
    if not (plain and plain.strip()):
        check_markup_size("A message", len(page or ""))
        plain = html_to_text(page or "", without_quotes=True)
    body = own_words(re.sub(r"\r\n?", "\n", plain).replace("\xa0", " ").rstrip("\0"))
    return {
        "text": f"{(subject or '').strip()}\n\n{body}".strip(),
        "sender": str(sender or ""),
        "date": f"{date:%Y-%m-%d %H:%M:%S}" if date else "",
    }
