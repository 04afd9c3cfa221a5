"""Works out which journal entries an edit of the continuous page has changed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

NEW_ID = 0
Line = str | int  # A line of prose, or the id of a report.


class PageItem(NamedTuple):
    """An entry on the page. `text` is None for a report, and `id` is `NEW_ID` for prose that is not stored yet."""

    id: int
    text: str | None


def count_common_items(first: Sequence[object], second: Sequence[object]) -> int:
    """Return the length of the common prefix of `first` and `second`."""
    pairs = zip(first, second, strict=False)
    return next((index for index, (one, other) in enumerate(pairs) if one != other), min(len(first), len(second)))


def _list_lines(item: PageItem) -> list[Line]:
    return [item.id] if item.text is None else [*item.text.split("\n")]


def _iterate_starts(old: Sequence[PageItem], lines: Sequence[Line], edit_index: int) -> Iterator[tuple[int, int]]:
    """Yield the index in `lines` at which each entry of `old` now starts, and its id, if that start is still there."""
    old_groups = [_list_lines(item) for item in old]
    old_lines = [line for group in old_groups for line in group]
    # Repeated lines make the place of an edit ambiguous, so the common prefix stops at `edit_index`.
    prefix_count = min(count_common_items(old_lines, lines), edit_index)
    suffix_count = count_common_items(old_lines[prefix_count + 1 :][::-1], lines[prefix_count + 1 :][::-1])
    shift = len(lines) - len(old_lines)
    for item, index in zip(old, accumulate(map(len, old_groups), initial=0), strict=False):
        if index >= len(old_lines) - suffix_count:
            yield index + shift, item.id
        elif index <= prefix_count or not shift:  # With no line added or removed, every start stays.
            yield index, item.id


def _iterate_sections(items: Sequence[PageItem], report_ids: set[int]) -> Iterator[int]:
    """Yield for each item the number of `report_ids` up to it."""
    return accumulate(int(item.id in report_ids) for item in items)


def _correct_ids(old: Sequence[PageItem], new: Sequence[PageItem]) -> list[PageItem]:
    """Return `new` such that no id has crossed a report, and an id follows its text when a line is added above it."""
    report_ids, old_items = {item.id for item in new if item.text is None}, set(old)
    old_sections = dict(zip((item.id for item in old), _iterate_sections(old, report_ids), strict=True))
    items = [
        item if item.text is None or old_sections.get(item.id) == section else PageItem(NEW_ID, item.text)
        for item, section in zip(new, _iterate_sections(new, report_ids), strict=True)
    ]
    for index, (first, second) in enumerate(pairwise(items.copy())):
        if first.text == "" and second.id == NEW_ID and second.text and (first.id, second.text) in old_items:
            items[index : index + 2] = PageItem(NEW_ID, ""), PageItem(first.id, second.text)
    return items


def divide_page(
    old: Sequence[PageItem], lines: Sequence[Line], edit_index: int, split_indexes: Iterable[int]
) -> list[PageItem]:
    """Divide `lines` into entries, keeping the boundaries and the ids of `old` wherever the edit has left them.

    `edit_index` is the first line that the edit touched. Each line in `split_indexes` starts an entry.
    """
    prose_ids = {item.id for item in old if item.text is not None}
    starts = {
        index: key if key in prose_ids else NEW_ID
        for index, key in _iterate_starts(old, lines, edit_index)
        if index < len(lines)
    }
    report_indexes = [index for index, line in enumerate(lines) if isinstance(line, int)]
    for index in (0, *report_indexes, *(index + 1 for index in report_indexes), *split_indexes):
        if index < len(lines):
            starts.setdefault(index, NEW_ID)
    new = [
        PageItem(line, None)
        if isinstance(line := lines[first], int)
        else PageItem(starts[first], "\n".join(map(str, lines[first:last])))
        for first, last in pairwise([*sorted(starts), len(lines)])
    ]
    return _correct_ids(old, new)
