"""A small fair mission, in which each secret text is a marker that names its key."""

from base64 import b64encode

from vigilance_desktop.model.mission import Mission
from vigilance_desktop.packs.schema import Pack
from vigilance_desktop.session.commands import InstallPack, StartCase
from vigilance_desktop.session.dice import RandomDice

TRUTH_IDS = ("a", "b", "c")
PICTURE = b"\x89PNG not decoded by the session"


def create_lead(key, stage):
    """At stage 2 a finding excludes the next truth, and at stage 3 both of the others."""
    findings = [
        {
            "truths": [truth_id],
            "excludes": [TRUTH_IDS[(index + offset) % 3] for offset in range(1, stage)],
            "name": f"Finding {key} {truth_id}",
            "text": f"Text of {key} under {truth_id}.",
            "meaning": f"Meaning of {key} under {truth_id}.",
        }
        for index, truth_id in enumerate(TRUTH_IDS)
    ]
    return {"stage": stage, "place": "hall", "prompt": f"Follow {key}", "findings": findings}


def create_mission_data(**changes):
    return {
        "name": "Operation Test",
        "mystery": "Who did it?",
        "rank": "troublesome",
        "city": "Graz",
        "opening": "It is raining.",
        "memo": {"subject": "A theft", "body": "It is gone. Ask [[the porter]] about [[the key]]. Be quick."},
        "people": {
            key: {"name": key.title(), "text": f"About {key}.", "secret": f"Secret of {key}."}
            for key in ("cat", "ann", "bob", "dan")
        },
        "places": {key: {"name": key.title()} for key in ("hall", "roof", "yard")},
        "foes": {"dog": {"name": "Dog", "rank": "troublesome", "text": "It bites."}},
        "truths": {
            key: {
                "culprit": culprit,
                "name": f"Truth {key}",
                "text": f"Text of truth {key}.",
                "caught": f"Caught under {key}.",
                "escaped": f"Escaped under {key}.",
                "comeback": f"Comeback under {key}.",
                "loose_end": f"Loose end under {key}.",
            }
            for key, culprit in zip(TRUTH_IDS, ("ann", "bob", "cat"), strict=True)
        },
        "leads": {f"{stage}{suffix}": create_lead(f"{stage}{suffix}", stage) for stage in (1, 2, 3) for suffix in "xy"},
        "opposition": {
            "name": "The rivals",
            "steps": [{"text": f"Step {number}."} | ({"foe": "dog"} if number == 2 else {}) for number in (1, 2, 3, 4)],
        },
    } | changes


def create_illustrated_mission_data():
    data = create_mission_data(pictures={"clue": b64encode(PICTURE).decode()})
    data["leads"]["1x"]["findings"][0]["picture"] = "clue"
    return data


def install_missions(session, **missions):
    pack = Pack(missions={key: Mission.model_validate(data) for key, data in missions.items()})
    session.execute_command(InstallPack(name="Missions", pack=pack))


def start_case(session, mission_id, truth_id=""):
    """Start a mission, and return the id of its case."""
    session.dice = RandomDice(len(session.game.cases))
    created_ids = session.execute_command(StartCase(mission=mission_id, truth=truth_id)).created_ids
    return next(key for key in created_ids if key in session.game.cases)
