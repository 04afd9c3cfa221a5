"""A new agent and a veteran, as campaign files."""

from contextlib import closing

from tests.support.factories import MYSTERY, create_session, play_move

SPECIAL_CHARACTER_TEXT = (
    "meet <Agent X> at dawn <b>bold</b> <script>alert(1)</script> 2 * 3 snake_case [up](x) & Зоя Белкина"
)
NOTES = "\n".join(
    f"Note {number}: the porter keeps a second set of keys, and nobody has asked him why." for number in range(90)
)
BONDS = [f"Contact number {number} of the Tuesday reading room" for number in range(30)]
MYSTERIES = [
    f"Mystery {number}: " + "who is copying the star charts, and for whom? " * (1 + number % 4) + f"End {number}."
    for number in range(15)
]


def create_new_agent_campaign(content, path, abilities=("bookworm/1", "potioneer/1", "owl/2")):
    agent = {
        "name": "Ruth Okafor",
        "codename": "MARGINALIA",
        "pronouns": "she/her",
        "cover": "archivist, Hanford annex",
        "wand": "Elm, unicorn hair, 11 inches",
        "gear": "A Minox camera, and a library card in three names",
        "bonds": ["Lt. Harlan Pruitt", "The Tuesday reading room", "Her mother"],
        "abilities": abilities,
    }
    personal = {**MYSTERY, "name": "Why was my brother Obliviated?", "rank": "extreme", "owner": "Ruth Okafor"}
    session = create_session(
        content, path, agents=[agent], tracks=[personal, {**MYSTERY, "name": "Who is copying the charts?"}]
    )
    with closing(session.campaign):
        session.add_journal_entry(SPECIAL_CHARACTER_TEXT + "\n1. Second line\n    indented")
        play_move(session, "investigate-a-mystery", track="Who is copying the charts?", dice=[4, 3, 9])
        play_move(session, "face-danger", stat="edge", dice=[1, 9, 9, 40], choose=["table"])
    return path


def create_veteran_campaign(content, path):
    assets = [*list(content.assets)[:10], "spell-inventor", "cat"]
    agent = {
        "name": "Зоя <b>Белкина</b> " + "Long-Name " * 4,
        "notes": f"{SPECIAL_CHARACTER_TEXT}\n{NOTES}",
        "bonds": BONDS,
        "abilities": [f"{key}/{number + 1}" for key in assets for number in range(len(content.assets[key].abilities))],
        "debilities": ["shaken", "maimed"],
        "momentum": 7,
        "xp": 4,
        "xp_spent": 9,
        "vigilance": 45,
    }
    tracks = [{**MYSTERY, "name": name, "ticks": 3 * index % 41} for index, name in enumerate(MYSTERIES)]
    session = create_session(content, path, agents=[agent, {"name": "Anton Weiss", "fate": "dead"}], tracks=tracks)
    with closing(session.campaign):
        session.set_text(
            ("agents", "a1", "cards", "spell-inventor", "values", "hexes"),
            "\n".join(tuple(f"Hex number {number}" for number in range(25))),
        )
        session.set_text(("agents", "a1", "cards", "cat", "values", "name"), "Ledger")
    return path
