"""Dice sources, and the parsing of typed faces."""

import random
from collections.abc import Iterable

from vigilance_desktop.errors import CommandRejectedError
from vigilance_desktop.i18n import _
from vigilance_desktop.model.game import Agent
from vigilance_desktop.rules.dice import Dice, DiceNeededError
from vigilance_desktop.storage.undo_stack import Die


def parse_face(text: str, sides: int) -> int | None:
    """Return the face typed as `text`, or None if it is invalid. A d10 accepts 0 for 10, and a d100 00 for 100."""
    text = text.strip()
    if (text, sides) in (("0", 10), ("00", 100)):
        return sides
    return int(text) if text.isdecimal() and len(text) < 8 and 1 <= int(text) <= sides else None


def split_face(text: str, sides: int) -> tuple[str, str | None]:
    """Split `text` into the digits of this die and the rest. The rest is None if more digits may follow."""
    text = text.lstrip()
    if text.endswith((" ", ",")):
        return text[:-1], ""
    if text and not text.isdecimal():
        return text, ""
    if sides == 10:  # Both 0 and 10 are typed for a ten.
        return (text, None) if text in ("", "1") else (text, "") if text == "10" else (text[0], text[1:])
    return text, None if len(text) < len(str(sides - (sides == 100))) or (text, sides) == ("10", 100) else ""


class RandomDice:
    def __init__(self, seed: int | None = None) -> None:
        self._random = random.Random(seed)

    def roll_dice(self, sides: tuple[int, ...], agent: Agent | None, purpose: str) -> tuple[int, ...]:
        return tuple(self._random.randint(1, side_count) for side_count in sides)


class ScriptedDice:
    """Returns predetermined faces, which the user typed or a replay file lists."""

    def __init__(self, faces: Iterable[int] = ()) -> None:
        self.faces = list(faces)

    def roll_dice(self, sides: tuple[int, ...], agent: Agent | None, purpose: str) -> tuple[int, ...]:
        if len(self.faces) < len(sides):
            raise DiceNeededError(sides, agent, purpose)
        rolled, self.faces = self.faces[: len(sides)], self.faces[len(sides) :]
        for face, maximum in zip(rolled, sides, strict=True):
            if not 1 <= face <= maximum:
                raise CommandRejectedError(_("A d{sides} cannot show {face}.").format(sides=maximum, face=face))
        return tuple(rolled)


class CommandDice:
    """The dice source for one command. Reuses `saved_rolls` from undone answers before it rolls with `source`."""

    def __init__(self, source: Dice, entered_faces: Iterable[int], saved_rolls: Iterable[Die]) -> None:
        self._source = source
        self._entered_dice = ScriptedDice(entered_faces)
        self.saved_rolls = list(saved_rolls)
        self.used_rolls: list[Die] = []

    def roll_dice(self, sides: tuple[int, ...], agent: Agent | None, purpose: str) -> tuple[int, ...]:
        if agent and agent.real_dice:  # Real dice are requested again, so that a typing error can be corrected.
            return self._entered_dice.roll_dice(sides, agent, purpose)
        saved_faces = [self._pop_saved_roll(side_count) for side_count in sides]
        missing = tuple(side_count for side_count, face in zip(sides, saved_faces, strict=True) if face is None)
        new_faces = iter(self._source.roll_dice(missing, agent, purpose))
        faces = tuple(face or next(new_faces) for face in saved_faces)
        self.used_rolls += zip(sides, faces, strict=True)
        return faces

    def _pop_saved_roll(self, sides: int) -> int | None:
        die = next((die for die in self.saved_rolls if die[0] == sides), None)
        if die:
            self.saved_rolls.remove(die)
        return die[1] if die else None
