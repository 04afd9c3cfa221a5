"""Commands for cases."""

from typing import Literal

from vigilance_desktop.commands.agents import AddAgent
from vigilance_desktop.commands.base import Edit
from vigilance_desktop.errors import CommandRejectedError
from vigilance_desktop.i18n import _
from vigilance_desktop.model.case import Case, SuspectMark, seal_truth
from vigilance_desktop.model.mission import Mission
from vigilance_desktop.model.reports import Report
from vigilance_desktop.rules.cases.briefing import open_case
from vigilance_desktop.rules.cases.debrief import reveal_truth, update_culprit_status
from vigilance_desktop.rules.cases.leads import create_hint
from vigilance_desktop.rules.cases.queries import is_case_open
from vigilance_desktop.rules.context import CommandContext
from vigilance_desktop.rules.entities import get_entity
from vigilance_desktop.rules.recruiting import create_personal_mystery, create_ready_made_agent


class OpenCase(Edit):
    """Seals `truth` and opens the case, with the mission's agents if it has any. `StartCase` prepares this command."""

    type: Literal["open-case"] = "open-case"
    agent: str
    mission_id: str
    mission: Mission
    truth: str
    images: dict[str, str] = {}

    def apply(self, context: CommandContext) -> str:
        get_entity(self.mission.truths, self.truth)
        for agent in self.mission.agents:
            recruit = create_ready_made_agent(context.content, agent)
            AddAgent(agent=recruit, mysteries=create_personal_mystery(agent.mystery)).apply(context)
        context.reports.clear()  # The memorandum comes first.
        mission = seal_truth(self.mission, self.truth)
        open_case(context, self.agent, Case(mission_id=self.mission_id, mission=mission, images=self.images))
        return _("New Mission")


class MarkSuspect(Edit):
    """Marks a person of the case, or removes the mark if `mark` is None."""

    type: Literal["mark-suspect"] = "mark-suspect"
    case: str
    person: str
    mark: SuspectMark | None

    def apply(self, context: CommandContext) -> str:
        case = get_entity(context.game.cases, self.case)
        get_entity(case.mission.people, self.person)
        marks = {key: mark for key, mark in (case.marks | {self.person: self.mark}).items() if mark}
        context.put_case(case.copy_with(marks=marks))
        return _("Mark Suspect")


class AskHint(Edit):
    type: Literal["ask-hint"] = "ask-hint"
    case: str

    def apply(self, context: CommandContext) -> str:
        context.add_report(create_hint(get_entity(context.game.cases, self.case)))
        return _("Hint")


class ReadTruth(Edit):
    """Debriefs a case whose mystery was given up, or closed by hand."""

    type: Literal["read-truth"] = "read-truth"
    case: str

    def apply(self, context: CommandContext) -> str:
        case = get_entity(context.game.cases, self.case)
        if case.is_revealed:
            raise CommandRejectedError(_("This truth has already been read."))
        if is_case_open(context.game, case):
            raise CommandRejectedError(_("The truth stays sealed until the mystery is solved or abandoned."))
        reveal_truth(context, case)
        return _("Read the Truth")


class TurnCulprit(Edit):
    type: Literal["turn-culprit"] = "turn-culprit"
    case: str

    def apply(self, context: CommandContext) -> str:
        case = get_entity(context.game.cases, self.case)
        if case.culprit_fate != "caught" or not case.truth:
            raise CommandRejectedError(_("Only a culprit who has been caught can be turned."))
        name = get_entity(case.mission.people, case.truth.culprit).name
        context.put_case(case := case.copy_with(culprit_fate="turned"))
        update_culprit_status(context, case)
        text = _("{name} works for you now, and will be heard from again.").format(name=name)
        context.add_report(Report(kind="case", title=_("A new contact"), text=text, about=(case.track,)))
        return _("Turn the Culprit")
