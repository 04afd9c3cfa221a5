"""Following leads, and hints."""

from itertools import combinations

from vigilance_desktop.errors import CommandRejectedError
from vigilance_desktop.i18n import _
from vigilance_desktop.model.case import Case
from vigilance_desktop.model.case_file import Detail, Dossier
from vigilance_desktop.model.constants import TICKS_PER_BOX, TICKS_PER_UNIT
from vigilance_desktop.model.move_state import Task
from vigilance_desktop.model.questions import Answer, Choice, Prompt, Question
from vigilance_desktop.model.reports import Report
from vigilance_desktop.rules.cases.queries import (
    MAX_OFFERED_LEADS,
    find_accusation_case,
    list_move_leads,
    list_open_cases,
    list_open_leads,
)
from vigilance_desktop.rules.context import CommandContext
from vigilance_desktop.rules.entities import add_entity
from vigilance_desktop.rules.filing import file_clue
from vigilance_desktop.rules.mechanics.tracks import mark_progress

LEAD_LABEL = _("Lead")


def report_case_setup(context: CommandContext) -> None:
    """Add the lead or the accusation of the current frame to its report. Raises if it is not available."""
    game, setup = context.game, context.frame.setup
    if setup.lead:
        leads = list_move_leads(game, context.move, context.get_agent(context.frame.agent), setup.track)
        if not (lead := next((item.lead for item in leads if item.key == setup.lead), None)):
            raise CommandRejectedError(_("That lead is not open."))
        context.add_report_line(_("Lead: {prompt}").format(prompt=lead.prompt))
    if setup.accused:
        case = find_accusation_case(game, context.move, setup.track)
        if not (case and (person := case.mission.people.get(setup.accused))):
            raise CommandRejectedError(_("“{person}” is not a person in this case.").format(person=setup.accused))
        context.add_report_line(_("Accused: {name}").format(name=person.name))


def _file_finding(context: CommandContext, case: Case, lead_id: str) -> None:
    finding, dossier_id = case.get_finding(lead_id), ""
    report = Report(kind="case", title=_("Dead end"), text=_("Nothing more comes of this lead."), about=(case.track,))
    if finding:
        lead = case.mission.leads[lead_id]
        clue = Dossier(
            kind="clue",
            name=finding.name,
            notes=finding.text,
            details={"0": Detail(label=LEAD_LABEL, value=lead.prompt)},
            picture=case.images.get(finding.picture),
            mystery=case.track if case.track in context.game.tracks else None,
        )
        file_clue(context, clue.copy_with(id=(dossier_id := add_entity(context, clue))))
        about = (case.track, dossier_id, case.people.get(lead.person), case.places.get(lead.place))
        report = Report(
            kind="case",
            title=finding.name,
            subject=_("Finding"),
            text=finding.text,
            about=tuple(filter(None, about)),
            named_ids=(dossier_id,),
        )
    context.put_case(case.copy_with(findings=case.findings | {lead_id: dossier_id}))
    context.add_report(report)


def follow_lead(context: CommandContext, task: Task) -> None:
    case_id, _colon, lead_id = (context.frame.setup.lead or "").partition(":")
    if (case := context.game.cases.get(case_id)) and lead_id not in case.findings:
        _file_finding(context, case, lead_id)


def offer_ongoing_lead(context: CommandContext, task: Task) -> Prompt | None:
    """Offer one mark of progress on an ongoing case, with one of the leads that are open after that mark."""
    cases = list_open_cases(context.game, context.get_agent(task.agent))
    if not (case := next((case for case in cases if case.mission.ongoing), None)):
        return None
    track = context.game.tracks[case.track]
    leads = list_open_leads(case, (track.ticks + TICKS_PER_UNIT[track.rank]) // TICKS_PER_BOX)[:MAX_OFFERED_LEADS]
    choices = tuple(Choice(f"lead:{item.id}", item.lead.prompt) for item in leads)

    def resolve_answer(answer: Answer) -> None:
        if answer.option:
            mark_progress(context, track, 1)
            if lead := case.mission.leads.get(lead_id := answer.option.partition(":")[2]):
                context.add_report_line(_("Lead: {prompt}").format(prompt=lead.prompt))
                _file_finding(context, case, lead_id)

    prompt = _("Solving this case gives you a mark of progress on “{mystery}”").format(mystery=track.name)
    choices = choices or (Choice("progress", _("Mark progress")),)
    return Prompt(Question("pick", task.agent, prompt, choices, optional=True, default=choices[0].id), resolve_answer)


def create_hint(case: Case) -> Report:
    """Return a report that names the two findings which together exclude the most truths."""
    pairs = combinations(reversed(case.list_findings()), 2)
    pair = max(pairs, key=lambda pair: len({key for item in pair for key in item.finding.excludes}), default=None)
    report = Report(kind="case", title=_("Hint"), about=(case.track,))
    if not pair or not any(item.finding.excludes for item in pair):
        return report.copy_with(text=_("There are no two findings worth comparing yet. Follow more leads."))
    second, first = pair
    text = _("Compare “{first}” with “{second}”, and both with what you were told of the people and the places.")
    text = text.format(first=first.finding.name, second=second.finding.name)
    return report.copy_with(text=text, named_ids=(first.dossier_id, second.dossier_id))
