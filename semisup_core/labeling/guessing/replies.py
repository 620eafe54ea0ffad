"""Reading a class out of a language model's reply."""

import re
from collections.abc import Sequence

from semisup_core.files.labels.names import class_key

_WRAPPING = " \t\r\"'`*#.“”[]{}"
_LEAD_IN = re.compile(
    r"""(?i)^\W*(the |final |predicted |correct )*(class|label|category|answer|classification)"""
    r"""( name)?["'*]*( is\b:?|\s*:)"""
)
_BEFORE_A_REASON = re.compile(r"(?i)[.,;:!][\"'`*”]*\s| [-–(]|—| (because|since|as) ")


def class_in(reply: str, names: Sequence[str], *, is_cut_off: bool = False) -> str:
    """Return the class that a reply's first or last line gives, or "" if it gives none or two."""
    said = reply.rpartition("</think>")[2].partition("<think>")[0]
    by_key = {class_key(name): name for name in names}
    lines = [line for line in said.splitlines() if line.strip(_WRAPPING) and "```" not in line[:3]]
    if is_cut_off:  # Its last word may be half of a longer name.
        found = {_leading(line, by_key, is_whole=len(lines) > 1) for line in lines[:1]}
    else:
        found = {_leading(line, by_key) for line in lines[:1] + lines[-1:]}
    found.discard("")
    return found.pop() if len(found) == 1 else ""


def _leading(line: str, by_key: dict[str, str], *, is_whole: bool = True) -> str:
    """Return the class that a line begins with, if nothing but a reason follows it."""

    def named(words: str) -> str:
        return by_key.get(class_key(words)) or by_key.get(class_key(words.strip(_WRAPPING)), "")

    for start in (line, _LEAD_IN.sub("", line)):
        if is_whole and (name := named(start)):
            return name
        for mark in reversed([*_BEFORE_A_REASON.finditer(start)]):  # A name may hold a comma.
            if name := named(start[: mark.start()]):
                following = _BEFORE_A_REASON.split(start[mark.end() :])[0]
                return "" if named(following) not in ("", name) else name
    return ""
