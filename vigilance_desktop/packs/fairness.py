"""Proves by enumeration that a mission can be solved. docs/missions.md states the rules by number."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from vigilance_desktop.i18n import _
from vigilance_desktop.model.constants import Rank
from vigilance_desktop.model.mission import STAGE_BOXES, LeadStage, Mission

MIN_EXCLUDING_LEADS = 2


class MissionSize(NamedTuple):
    """The minimum counts for a rank, and the allowed numbers of opposition steps."""

    people: int
    places: int
    truths: int
    leads: tuple[int, int, int]
    steps: tuple[int, ...]


SIZES: dict[Rank, MissionSize] = {
    "troublesome": MissionSize(4, 3, 3, (2, 2, 2), (4,)),
    "dangerous": MissionSize(4, 3, 3, (3, 3, 2), (4,)),
    "formidable": MissionSize(5, 4, 3, (4, 4, 3), (6,)),
    "extreme": MissionSize(6, 5, 4, (6, 6, 4), (8, 10)),
    "epic": MissionSize(6, 5, 4, (6, 6, 4), (8, 10)),
}


def _check_size(mission: Mission) -> Iterator[str]:
    size = SIZES[mission.rank]
    for kind in ("people", "places", "truths"):
        if (count := len(getattr(mission, kind))) < (minimum := getattr(size, kind)):
            yield _("{key}: this rank needs at least {minimum}, not {count}").format(
                key=kind, minimum=minimum, count=count
            )
    for stage, minimum in zip(STAGE_BOXES, size.leads, strict=True):
        if (count := len(mission.list_lead_ids(stage))) < minimum:
            message = _("leads: this rank needs at least {minimum} at stage {stage}, not {count}")
            yield message.format(minimum=minimum, stage=stage, count=count)
    if (count := len(mission.opposition.steps)) not in size.steps:
        message = _("opposition.steps: this rank needs {expected}, not {count}")
        yield message.format(expected=" / ".join(map(str, size.steps)), count=count)


def _check_culprits(mission: Mission) -> Iterator[str]:
    counts = Counter(truth.culprit for truth in mission.truths.values())
    for key, truth in mission.truths.items():
        if not truth.culprit or counts[truth.culprit] > 1:
            yield _("truths.{truth}.culprit: each truth needs a culprit of its own (rule 1)").format(truth=key)


def _check_findings(mission: Mission, truth_id: str) -> Iterator[str]:
    for key, lead in mission.leads.items():
        findings = lead.list_findings(truth_id)
        if len(findings) != 1:
            message = _("leads.{lead}: it has {count} findings under “{truth}”, and needs exactly one (rule 1)")
            yield message.format(lead=key, count=len(findings), truth=truth_id)
        if any(truth_id in finding.excludes for finding in findings):
            message = _("leads.{lead}: its finding under “{truth}” excludes that same truth (rule 1)")
            yield message.format(lead=key, truth=truth_id)


def _get_exclusions(mission: Mission, truth_id: str, stage: LeadStage) -> dict[str, set[str]]:
    """Return the other truths that each lead of `stage` excludes under `truth_id`, by lead id."""
    findings = {key: mission.leads[key].get_finding(truth_id) for key in mission.list_lead_ids(stage)}
    return {key: set(finding.excludes if finding else ()) - {truth_id} for key, finding in findings.items()}


def _check_deduction(mission: Mission, truth_id: str) -> Iterator[str]:
    other_ids = mission.truths.keys() - {truth_id}
    first, second, third = (_get_exclusions(mission, truth_id, stage) for stage in STAGE_BOXES)
    for key in (key for key, excluded in first.items() if excluded):
        message = _("leads.{lead}: under “{truth}”, a stage 1 finding must exclude nothing (rule 2)")
        yield message.format(lead=key, truth=truth_id)
    if 2 * sum(map(bool, second.values())) < len(second):
        message = _("truths.{truth}: fewer than half of its stage 2 findings exclude something (rule 2)")
        yield message.format(truth=truth_id)
    for key in (key for key, excluded in second.items() if other_ids and other_ids <= excluded):
        message = _("leads.{lead}: under “{truth}”, this stage 2 finding alone leaves only one truth (rule 2)")
        yield message.format(lead=key, truth=truth_id)
    for second_id, third_id in product(second, third):
        if remaining_ids := other_ids - second[second_id] - third[third_id]:
            message = _("truths.{truth}: leads “{second}” and “{third}” together do not exclude “{other}” (rule 3)")
            yield message.format(truth=truth_id, second=second_id, third=third_id, other=min(remaining_ids))
            break
    counts = Counter(key for excluded in (first | second | third).values() for key in excluded)
    for key in sorted(key for key in other_ids if counts[key] < MIN_EXCLUDING_LEADS):
        message = _("truths.{truth}: fewer than two leads exclude “{other}” (rule 4)")
        yield message.format(truth=truth_id, other=key)


def list_fairness_warnings(mission: Mission) -> list[str]:
    """Return a message for each breach of the fairness rules. It starts with the key within the mission."""
    warnings = [*_check_size(mission), *_check_culprits(mission)]
    for truth_id in mission.truths:
        warnings += [*_check_findings(mission, truth_id), *_check_deduction(mission, truth_id)]
    return warnings


def list_pack_warnings(missions: Mapping[str, Mission]) -> list[str]:
    return [
        f"missions.{key}.{warning}" for key, mission in missions.items() for warning in list_fairness_warnings(mission)
    ]
