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

from semisup_core.files.votes import SHORTEST_TELLING

LENGTHS = (SHORTEST_TELLING, 4 * SHORTEST_TELLING)
"""The borders between short, middling and long rows, which repeat at very different rates."""
ABOVE_CHANCE = 3
FEWEST_CHANGES = 8
"""How often a run of common rows must change its value, before its order is no accident."""

Pair = tuple[int, int]
"""A row's places in the old file and in the new."""


class Look(NamedTuple):
    """All that two files both say of a row, and how many characters that is."""

    content: Hashable
    length: int


def same_rows(old: Sequence[Look], new: Sequence[Look], *, is_copy: bool = False) -> list[Pair]:
    """Return the places of the rows that both files hold. `is_copy` says that they do overlap."""
    n_old, n_new = Counter(old), Counter(new)
    if n_old == n_new or (len(n_new) == len(new) and n_new.keys() <= n_old.keys()):
        return in_turn(old, new, range(len(old)), range(len(new)))
    singles = [{look for look, n in counts.items() if n == 1} for counts in (n_old, n_new)]
    distinctive = _shared_beyond_chance(singles, n_old, n_new)
    if all(any(map(_size, some)) for some in singles) and not any(map(_size, distinctive)):
        return []
    if is_copy:
        return in_turn(old, new, range(len(old)), range(len(new)))
    places = {look: at for at, look in enumerate(old)}
    anchors = [(places[look], at) for at, look in enumerate(new) if look in distinctive]
    fewest = min(map(len, singles))
    if not anchors:
        return _common_run(old, new)
    if len(anchors) == 1 and fewest > 2:
        return anchors
    stretch = [*_stretch(old, new, anchors)] if anchors == sorted(anchors) else anchors
    (first, _), (last, _) = min(stretch), max(stretch)
    is_window = len(stretch) == last - first + 1 == stretch[-1][1] - stretch[0][1] + 1
    if len(anchors) < fewest or (is_window and len(anchors) > 1):
        return stretch
    # One file has all the other's distinctive rows, so it is a sample of it or is sorted anew.
    rest = (
        {*range(len(rows))} - {pair[side] for pair in stretch}
        for side, rows in enumerate((old, new))
    )
    return stretch + in_turn(old, new, *map(sorted, rest))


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


def _shared_beyond_chance(singles: list[set[Look]], *counts: Counter[Look]) -> set[Look]:
    """The rows that come once in each file, of the sizes at which chance can't explain that.

    Between two files, about as many rows coincide by chance as repeat within one.
    """
    shared = singles[0] & singles[1]
    n_shared = Counter(map(_size, shared))
    first, second = (Counter(_size(look) for look, n in some.items() if n > 1) for some in counts)
    is_sure = {
        size: n > ABOVE_CHANCE * sqrt(first[size] * second[size]) for size, n in n_shared.items()
    }
    n_others = min(map(len, singles)) - len(shared)
    is_most = sum(n_shared[size] for size in is_sure if is_sure[size]) > n_others
    return {look for look in shared if is_most or is_sure[_size(look)]}


def _stretch(old: Sequence[Look], new: Sequence[Look], anchors: list[Pair]) -> Iterator[Pair]:
    """The anchors, the rows between them, and those beyond them for as long as the files agree."""
    yield from reversed(_while_equal(old, new, anchors[0], -1))
    for (a, b), (next_a, next_b) in pairwise(anchors):
        yield from in_turn(old, new, range(a + 1, next_a), range(b + 1, next_b))
        yield next_a, next_b
    yield from _while_equal(old, new, anchors[-1], 1)[1:]


def _while_equal(old: Sequence[Look], new: Sequence[Look], start: Pair, step: int) -> list[Pair]:
    ends = (len(old), len(new)) if step > 0 else (-1, -1)
    pairs = zip(range(start[0], ends[0], step), range(start[1], ends[1], step), strict=False)
    return [*takewhile(lambda pair: old[pair[0]] == new[pair[1]], pairs)]


def _common_run(old: Sequence[Look], new: Sequence[Look]) -> list[Pair]:
    """Without a distinctive row, the new file must go on from most of the old, in its order."""
    at_start = _while_equal(old, new, (0, 0), 1)
    at_end = _while_equal(old, new, (len(old) - 1, len(new) - 1), -1)
    for run in (at_start, at_end):
        n_changes = sum(old[a] != old[b] for (a, _), (b, _) in pairwise(run))
        is_most = 2 * len(run) > len(old) and len(new) > len(old) and n_changes
        if n_changes >= FEWEST_CHANGES or (is_most and (run is at_start or len(run) == len(old))):
            return run
    return []
