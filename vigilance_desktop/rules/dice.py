"""The dice interface, and the scoring of rolls."""

from collections.abc import Sequence
from typing import Protocol

from vigilance_desktop.model.constants import SCORE_MAX, Outcome
from vigilance_desktop.model.game import Agent
from vigilance_desktop.model.reports import Roll, sum_terms

OUTCOMES: tuple[Outcome, ...] = ("miss", "weak", "strong")


class Dice(Protocol):
    def roll_dice(self, sides: tuple[int, ...], agent: Agent | None, purpose: str) -> tuple[int, ...]: ...


class DiceNeededError(Exception):
    """The command needs the faces of real dice. Nothing has been changed."""

    def __init__(self, sides: tuple[int, ...], agent: Agent | None, purpose: str) -> None:
        self.sides, self.agent, self.purpose = sides, agent, purpose


class NoDice:
    """A dice source for previews, which stops a command at its first roll."""

    def roll_dice(self, sides: tuple[int, ...], agent: Agent | None, purpose: str) -> tuple[int, ...]:
        raise DiceNeededError(sides, agent, purpose)


def compute_action_score(die: int, bonus: int, momentum: int) -> int:
    return min(SCORE_MAX, (0 if momentum == -die else die) + bonus)


def count_dice_beaten(score: int, challenge: tuple[int, ...]) -> int:
    return sum(score > die for die in challenge)


def score_roll(roll: Roll, momentum: int) -> Roll:
    """Return the action or progress `roll` with its score, outcome and match computed."""
    bonus = sum_terms(roll.terms)
    score = bonus if roll.die is None else compute_action_score(roll.die, bonus, momentum)
    return roll.copy_with(
        score=score,
        cancelled=roll.die == -momentum,
        outcome=OUTCOMES[count_dice_beaten(max(score, roll.burned), roll.challenge)],
        match=roll.challenge[0] == roll.challenge[1],
    )


def is_oracle_match(d100: int) -> bool:
    return d100 == 100 or d100 % 11 == 0


def choose_one[T](dice: Dice, options: Sequence[T]) -> T:
    """Return one of `options`. Real dice are never requested, and no die is rolled for a single option."""
    return options[dice.roll_dice((len(options),), None, "")[0] - 1 if len(options) > 1 else 0]
