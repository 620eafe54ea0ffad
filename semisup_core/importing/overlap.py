"""Which rows of two files are the same, where no id says so.

Many people answer "Great", so two rows that look alike may well be different. A file overlaps
another only if its distinctive rows do, and a common row is joined only inside that overlap.
"""

from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from math import sqrt
from typing import NamedTuple

from semisup_core.files.labels.votes import SHORTEST_TELLING

LENGTHS = (SHORTEST_TELLING, 2 * SHORTEST_TELLING, 4 * SHORTEST_TELLING)
"""The borders between the sizes of rows, which repeat at very different rates."""
SENTENCE = 2
"""The size from which one or two rows in both files are no accident."""
FEWEST_SHARED = (24, 12, 2, 1)
"""For each size, how many shared rows show an overlap of files in which some answers repeat."""
ABOVE_CHANCE = 3
FEWEST_CHANGES = 8
"""How often a run of common rows must change its value, before its order is no accident."""

Pair = tuple[int, int]
"""A row's places in the old file and in the new."""


class Look(NamedTuple):
    """All that two files both say of a row, and how many characters that is."""

    content: Hashable
    length: int


def same_rows(
    old: Sequence[Look], new: Sequence[Look], olds: list[int], news: list[int], *, is_copy: bool
) -> list[Pair]:
    """Return the rows that both files hold, among the places `olds` and `news` that are still free.

    `is_copy` says that the new file is made of a project's rows, though perhaps of another's.
    """
    n_old, n_new = Counter(old), Counter(new)
    singles = [{look for look, n in counts.items() if n == 1} for counts in (n_old, n_new)]
    shared = singles[0] & singles[1]
    is_part = len(n_new) == len(new) and n_new.keys() <= n_old.keys() and 2 * len(shared) > len(new)
    if old == new or is_part:
        return in_turn(old, new, olds, news)
    own = [singles[0] - n_new.keys(), singles[1] - n_old.keys()]
    distinctive = _shared_beyond_chance(shared, min(map(len, own)), n_old, n_new)
    # Shorter rows show no overlap that both files' longer ones deny.
    has_repeats = len(n_old) < len(old) or len(n_new) < len(new)
    needed = min(
        SENTENCE if has_repeats else 1, *(max(map(_size, some), default=0) for some in own)
    )
    places = {look: at for at, look in enumerate(old)}
    anchors = [(places[look], at) for at, look in enumerate(new) if look in (distinctive or shared)]
    window = _window(old, new, anchors) if anchors else []
    # It is the same file sorted anew, unless it has so few answers that counts agree by chance.
    if n_old == n_new and not window and (len(n_old) > 4 or len(old) < 10):
        return in_turn(old, new, olds, news)
    has_sentence = any(_size(old[a]) >= SENTENCE for a, _ in window if old[a] in shared)
    if not distinctive and _n_changes(old, window) >= (2 if has_sentence else FEWEST_CHANGES):
        distinctive = shared  # Their order bears them out.
    if max(map(_size, distinctive), default=0) < needed:
        return []
    if is_copy:
        return in_turn(old, new, olds, news)
    if not distinctive:
        run = _common_run([old[at] for at in olds], [new[at] for at in news])
        return [(olds[a], news[b]) for a, b in run]
    if not (pairs := window):
        is_ordered = anchors == sorted(anchors) and len(anchors) > 1
        pairs = [*_stretch(old, new, anchors, own)] if is_ordered else anchors
    free = {*olds}, {*news}
    pairs = [(a, b) for a, b in pairs if a in free[0] and b in free[1]]
    if window or not (n_old <= n_new or n_new <= n_old) or (len(anchors) < 3 and any(own)):
        return pairs
    # One file has all the other's rows, so it is a sample of it or is sorted anew.
    return pairs + in_turn(old, new, *left_over(pairs, olds, news))


def left_over(pairs: list[Pair], olds: list[int], news: list[int]) -> tuple[list[int], list[int]]:
    """Return the places that are in no pair."""
    return sorted({*olds} - {a for a, _ in pairs}), sorted({*news} - {b for _, b in pairs})


def in_turn(
    old: Sequence[Hashable], new: Sequence[Hashable], olds: Iterable[int], news: Iterable[int]
) -> list[Pair]:
    """Return pairs of equal values among these places: the first with the first, and so on."""
    free: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for at in olds:
        free[old[at]].append(at)
    return [(free[new[at]].popleft(), at) for at in news if free.get(new[at])]


def _size(look: Look) -> int:
    return bisect_right(LENGTHS, look.length)


def _shared_beyond_chance(shared: set[Look], n_own: int, *counts: Counter[Look]) -> set[Look]:
    """Of the rows that come once in each file, those of the sizes at which that is no accident.

    Between two files, about as many rows coincide by chance as repeat within one. `n_own` counts
    the rows that only one has, in the file with fewer.
    """
    first, second = (Counter(_size(look) for look, n in some.items() if n > 1) for some in counts)
    is_plain = len(shared) > 2 * (first + second).total()
    sure = {
        size: n
        for size, n in Counter(map(_size, shared)).items()
        if n > ABOVE_CHANCE * sqrt(first[size] * second[size])
        if n >= FEWEST_SHARED[size] or not (first or second) or (n > 4 * n_own and is_plain)
    }
    is_most = sum(sure.values()) > n_own
    return {look for look in shared if is_most or _size(look) in sure}


def _window(old: Sequence[Look], new: Sequence[Look], anchors: list[Pair]) -> list[Pair]:
    """The overlap, if it is one unbroken run from the start of a file to the end of one."""
    start = max(anchors, key=lambda pair: new[pair[1]].length)
    run = _while_equal(old, new, start, -1)[::-1] + _while_equal(old, new, start, 1)[1:]
    outside = [new[b] for _, b in anchors if not run[0][1] <= b <= run[-1][1]]
    is_whole = 0 in run[0] and (run[-1][0] == len(old) - 1 or run[-1][1] == len(new) - 1)
    is_chance = 4 * len(outside) < len(run) and all(_size(look) < SENTENCE for look in outside)
    return run if is_whole and is_chance and len(run) > 1 else []


def _stretch(
    old: Sequence[Look], new: Sequence[Look], anchors: list[Pair], own: list[set[Look]]
) -> Iterator[Pair]:
    """The anchors, the rows between them, and those beyond them for as long as the files agree."""
    yield from _while_equal(old, new, anchors[0], -1)
    for (a, b), (next_a, next_b) in pairwise(anchors):
        # An edit leaves one row that the other file lacks. More show two unrelated stretches.
        if min(len(own[0] & {*old[a:next_a]}), len(own[1] & {*new[b:next_b]})) < 2:
            yield from in_turn(old, new, range(a + 1, next_a), range(b + 1, next_b))
        yield next_a, next_b
    yield from _while_equal(old, new, anchors[-1], 1)[1:]


def _while_equal(old: Sequence[Look], new: Sequence[Look], start: Pair, step: int) -> list[Pair]:
    ends = (len(old), len(new)) if step > 0 else (-1, -1)
    pairs = zip(range(start[0], ends[0], step), range(start[1], ends[1], step), strict=False)
    return [*takewhile(lambda pair: old[pair[0]] == new[pair[1]], pairs)]


def _common_run(old: Sequence[Look], new: Sequence[Look]) -> list[Pair]:
    """Without a distinctive row, the new file must go on from most of the old, in its order."""
    if old == new:
        return [(at, at) for at in range(len(old))]
    at_start = _while_equal(old, new, (0, 0), 1)
    at_end = _while_equal(old, new, (len(old) - 1, len(new) - 1), -1)
    for run in (at_start, at_end):
        is_most = 2 * len(run) > len(old) and len(new) > len(old)
        goes_on = is_most and (run is at_start or len(run) == len(old))
        few = (len(old) if len(old) >= 20 else len(run)) // 4 + 1
        fewest = min(FEWEST_CHANGES, few) if goes_on else 2 * FEWEST_CHANGES
        if _n_changes(old, run) >= fewest:
            return run
    return []


def _n_changes(old: Sequence[Look], run: list[Pair]) -> int:
    return sum(old[a] != old[b] for (a, _), (b, _) in pairwise(run))
