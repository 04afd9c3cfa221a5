"""Writes and scores the blind test of the built-in missions. docs/figures.md gives the method.

    python -m tests.benchmarks.blind_test write DIRECTORY SEED [MISSION ...]
    python -m tests.benchmarks.blind_test score DIRECTORY SEED [MISSION ...]

A sheet holds at most one transcript of each mission, and goes to one reader. The reader's answers go beside it, in
`NAME.answers`, as lines of `mission-id person-id`. The key is not written: scoring recomputes it from the seed.
"""

import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

from vigilance_desktop.model.case import seal_truth
from vigilance_desktop.model.mission import STAGE_BOXES
from vigilance_desktop.model.redaction import split_redactions
from vigilance_desktop.packs.built_in import list_built_in_mission_files, load_built_in_mission


def format_transcript(mission_id, truth_id, lead_ids):
    """Return what a player has seen after following `lead_ids`, with no redaction lifted."""
    mission = seal_truth(load_built_in_mission(mission_id), truth_id)
    memo = "".join(piece for _kind, piece in split_redactions(f"{mission.memo.body}\n\n{mission.memo.note}"))
    lines = [f"# {mission_id}: {mission.mystery}", mission.pitch, "## Memorandum", memo, mission.opening, "## People"]
    lines += [f"- ({key}) {person.name}: {person.text}" for key, person in mission.people.items()]
    lines += ["## Places", *(f"- {place.name}: {place.text}" for place in mission.places.values()), "## Findings"]
    for lead in (mission.leads[key] for key in lead_ids):
        finding = lead.get_finding(truth_id)
        lines.append(f"- {lead.prompt}. {finding.name}: {finding.text}")
    return "\n".join(lines)


def create_sheets(mission_ids, seed):
    """Return the mission, truth and leads of each transcript, by sheet name."""
    sheets = defaultdict(list)
    for mission_id in mission_ids:
        mission, generator = load_built_in_mission(mission_id), random.Random(f"{seed} {mission_id}")
        for condition in ("full", "early"):
            for number, truth_id in enumerate(generator.sample(list(mission.truths), len(mission.truths)), 1):
                lead_per_stage = [generator.choice(mission.list_lead_ids(stage)) for stage in STAGE_BOXES]
                lead_ids = lead_per_stage if condition == "full" else mission.list_lead_ids(1)
                sheets[f"{condition}-{number}"].append((mission_id, truth_id, lead_ids))
    return sheets


def print_scores(directory, sheets):
    correct_counts, total_counts = Counter(), Counter()
    for name, transcripts in sheets.items():
        if not (path := directory / f"{name}.answers").exists():
            print(f"{name}: not answered")
            continue
        lines = path.read_text().splitlines()
        answers, condition = dict(line.split()[:2] for line in lines if line.strip()), name.partition("-")[0]
        for mission_id, truth_id, lead_ids in transcripts:
            is_correct = answers[mission_id] == load_built_in_mission(mission_id).truths[truth_id].culprit
            correct_counts[condition] += is_correct
            total_counts[condition] += 1
            if condition == "full" and not is_correct:
                print(f"{name}: {mission_id}, truth {truth_id}, leads {lead_ids}: answered {answers[mission_id]}")
    for condition, total_count in total_counts.items():
        print(f"{condition}: {correct_counts[condition]} of {total_count}")


def main(action, directory, seed, *mission_ids):
    directory, sheets = Path(directory), create_sheets(mission_ids or list_built_in_mission_files(), seed)
    if action == "score":
        print_scores(directory, sheets)
        return
    directory.mkdir(parents=True)
    for name, transcripts in sheets.items():
        (directory / f"{name}.md").write_text("\n\n".join(format_transcript(*item) for item in transcripts) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
