"""Computes the coordinates of cards on a case board."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import count, islice

from vigilance_desktop.model.case_file import Board, Pin

CELL_WIDTH, CELL_HEIGHT = 250, 190
Cell = tuple[int, int]


def _iterate_cells(center: Cell) -> Iterator[Cell]:
    """Yield every cell around `center`, ring by ring. Within a ring, horizontal neighbours come first."""
    for ring in count():
        cells = [
            (dx, dy)
            for dx in range(-ring, ring + 1)
            for dy in ((-ring, ring) if abs(dx) < ring else range(-ring, ring + 1))
        ]
        for dx, dy in sorted(cells, key=lambda cell: (abs(cell[1]), -cell[0], cell[1])):
            yield center[0] + dx, center[1] + dy


def _get_cell_point(cell: Cell) -> tuple[int, int]:
    # The offsets keep the strings of one row from overlapping.
    x, y = cell
    return x * CELL_WIDTH + (y * 7 % 3 - 1) * 9, y * CELL_HEIGHT + (x * 5 % 3 - 1) * 16


def find_free_point(pins: Iterable[Pin], target_point: tuple[float, float]) -> Pin:
    used_cells = {
        (round((pin.x + dx) / CELL_WIDTH), round((pin.y + dy) / CELL_HEIGHT))
        for pin in pins
        for dx in (-CELL_WIDTH / 4, CELL_WIDTH / 4)
        for dy in (-CELL_HEIGHT / 4, CELL_HEIGHT / 4)
    }
    center = round(target_point[0] / CELL_WIDTH), round(target_point[1] / CELL_HEIGHT)
    x, y = _get_cell_point(next(cell for cell in _iterate_cells(center) if cell not in used_cells))
    return Pin(x=x, y=y)


def compute_layout(board: Board, keys: Iterable[str]) -> dict[str, tuple[int, int]]:
    """Return a point for each of `keys`.

    The card with the most links is at the center, and the others are near the cards that they link to.
    """
    neighbours: dict[str, list[str]] = {key: [] for key in keys}
    for first, second in (thread.ends for thread in board.threads.values()):
        if first in neighbours and second in neighbours:
            neighbours[first].append(second)
            neighbours[second].append(first)
    cells: dict[str, Cell] = {}
    used_cells: set[Cell] = set()
    searches: dict[Cell, Iterator[Cell]] = {}

    def place_card(key: str, target_point: Cell, group_center: Cell) -> None:
        # Prefer the adjacent cell nearest to `group_center`, so that a long chain stays compact.
        free_cells = [cell for cell in islice(_iterate_cells(target_point), 9) if cell not in used_cells]
        search = searches.setdefault(target_point, _iterate_cells(target_point))
        cells[key] = (
            min(free_cells, key=lambda cell: max(abs(cell[0] - group_center[0]), abs(cell[1] - group_center[1])))
            if free_cells
            else next(cell for cell in search if cell not in used_cells)
        )
        used_cells.add(cells[key])

    for root in sorted(neighbours, key=lambda key: -len(neighbours[key])):
        if root in cells:
            continue
        separate_cell = (max((x for x, _y in used_cells), default=-2) + 2, 0)
        group_center = separate_cell if len(neighbours[root]) > 2 else (0, 0)
        place_card(root, group_center, group_center)
        queue = deque([root])
        while queue:
            key = queue.popleft()
            for other in neighbours[key]:
                if other not in cells:
                    place_card(other, cells[key], group_center)
                    queue.append(other)
    return {key: _get_cell_point(cell) for key, cell in cells.items()}
