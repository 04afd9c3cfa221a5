"""Exact odds, by counting every way the dice can fall."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from vigilance_desktop.rules.dice import compute_action_score, count_dice_beaten

D6 = tuple(range(1, 7))
D10 = tuple(range(1, 11))
Faces = tuple[int, ...]


class Odds(NamedTuple):
    strong: float
    weak: float
    miss: float

    @property
    def hit(self) -> float:
        return self.strong + self.weak


def _create_odds(by_dice_beaten: list[int]) -> Odds:
    total = sum(by_dice_beaten)
    return Odds(*(count / total for count in reversed(by_dice_beaten)))


@lru_cache(maxsize=2048)
def compute_action_odds(
    bonus: int, momentum: int, *, burn: bool = False, die: Faces = D6, first: Faces = D10, second: Faces = D10
) -> Odds:
    """`die`, `first` and `second` are the faces that each die can still show."""
    counts = [0, 0, 0]
    for face in die:
        score = max(compute_action_score(face, bonus, momentum), momentum if burn else 0)
        first_faces_beaten, second_faces_beaten = count_dice_beaten(score, first), count_dice_beaten(score, second)
        strong, miss = (
            first_faces_beaten * second_faces_beaten,
            (len(first) - first_faces_beaten) * (len(second) - second_faces_beaten),
        )
        counts[0] += miss
        counts[1] += len(first) * len(second) - strong - miss
        counts[2] += strong
    return _create_odds(counts)


@lru_cache(maxsize=64)
def compute_progress_odds(boxes: int, ally_dice: int = 0) -> Odds:
    """Return the odds for `boxes`. Each of `ally_dice` replaces a challenge die if it is lower, or if it shows 10."""
    combination_counts = dict.fromkeys(product(D10, D10), 1)
    for _ally in range(ally_dice):
        next_counts = dict.fromkeys(combination_counts, 0)
        for (challenge, count), face in product(combination_counts.items(), D10):
            low, high = sorted(challenge)
            next_counts[(10, high) if face == 10 else (low, min(high, face))] += count
        combination_counts = next_counts
    counts = [0, 0, 0]
    for challenge, count in combination_counts.items():
        counts[count_dice_beaten(boxes, challenge)] += count
    return _create_odds(counts)


def compute_watch_odds(target: int) -> Odds:
    """Return the odds of a percentile check, with success as `strong`. A 1 always succeeds and 100 always fails."""
    successes = min(99, max(1, target))
    return _create_odds([100 - successes, 0, successes])
