"""The Augury outside any move."""

from typing import Literal

from vigilance_desktop.commands.base import Edit
from vigilance_desktop.i18n import _
from vigilance_desktop.model.case_file import Dossier
from vigilance_desktop.model.reports import Report
from vigilance_desktop.rules.context import CommandContext
from vigilance_desktop.rules.entities import add_entity
from vigilance_desktop.rules.mechanics.oracles import (
    Likelihood,
    create_augury_roll,
    format_question,
    select_alternative,
)


class AskAugury(Edit):
    """Asks one yes-or-no question, or chooses between two `texts`. `agent` only selects whose dice are used."""

    type: Literal["ask-augury"] = "ask-augury"
    agent: str | None
    odds: Likelihood
    texts: tuple[str, ...] = ()

    def apply(self, context: CommandContext) -> str:
        name = _("Ask the Augury")
        (die,), between_two = (
            context.dice.roll_dice((100,), context.game.agents.get(self.agent or ""), name),
            len(self.texts) == 2,
        )
        roll = create_augury_roll(self.odds, die, between_two=between_two)
        text = select_alternative(roll, self.texts) if between_two else ""
        context.reports.append(
            Report(kind="move", title=name, subject=format_question(self.texts), roll=roll, text=text)
        )
        return name


class AddReport(Edit):
    """Adds a table result, a memorandum or a chapter heading to the journal, and files `dossier` with it."""

    type: Literal["add-report"] = "add-report"
    report: Report
    dossier: Dossier | None = None

    def apply(self, context: CommandContext) -> str:
        ids = (add_entity(context, self.dossier),) if self.dossier else ()
        report = self.report
        context.reports.append(report.copy_with(about=report.about + ids, named_ids=report.named_ids + ids))
        return {"memo": _("Write Memorandum"), "chapter": _("New Chapter")}.get(self.report.kind, self.report.title)
