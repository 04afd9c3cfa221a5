"""Feeds corrupt files to the readers, with limits on memory and time.

Run it as `python -m tests.endurance.damaged_files 10000`.
"""

import json
import os
import random
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from tests.support.corruption import corrupt_value
from vigilance_desktop.commands.agents import AddAgent
from vigilance_desktop.errors import CommandRejectedError, UserFacingError
from vigilance_desktop.import_export.agent_json import read_agent, serialize_agent
from vigilance_desktop.import_export.campaign_json import import_campaign, serialize_campaign
from vigilance_desktop.import_export.journal_export import generate_html
from vigilance_desktop.model.preferences import PreferenceValues
from vigilance_desktop.model.visibility import GAME_MASTER
from vigilance_desktop.packs.built_in import load_built_in_content
from vigilance_desktop.paths import get_data_directory
from vigilance_desktop.session.session import Session
from vigilance_desktop.session.view import CampaignView
from vigilance_desktop.storage.campaign import Campaign
from vigilance_desktop.storage.embedded_packs import load_campaign_content
from vigilance_desktop.storage.preferences import Preferences

FIXTURES = Path(__file__).parents[1] / "storage" / "fixtures"
VALID_CAMPAIGN = FIXTURES / "format-2.vigil"
MAX_SECONDS, MAX_BYTES = 5, 2**30
CELLS = [("entities", "data"), ("entities", "id"), ("steps", "data"), ("settings", "value"), ("images", "data")]
CELLS += [("journal", column) for column in ("report", "links", "text", "position")]
CELLS += [(table, column) for table in ("trash", "versions") for column in ("path", "data", "time")]


def corrupt_bytes(data, rng):
    data = bytearray(data[: rng.randrange(len(data))] if rng.random() < 0.2 else data)
    for _index in range(rng.randint(1, 12) if data else 0):
        offset, length = rng.randrange(len(data)), rng.choice([1, 1, 1, 8, 600])
        data[offset : offset + length] = rng.randbytes(length)[: len(data) - offset]
    return data


def corrupt_cell(path, rng):
    table, column = rng.choice(CELLS)
    with closing(sqlite3.connect(path, isolation_level=None)) as connection, suppress(sqlite3.Error):
        connection.execute("PRAGMA synchronous = OFF")
        old = rng.choice(connection.execute(f"SELECT {column} FROM {table} WHERE {column} NOT NULL").fetchall())[0]
        nested = isinstance(old, str) and old[:1] in ("{", "[")
        new = (
            json.dumps(corrupt_value(json.loads(old), rng))
            if nested
            else rng.choice(["", "x", -1, 1.5, b"\xff", 2**62])
        )
        connection.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", (new, old))


def use_campaign(path, base):
    """Run every read-only operation on the campaign, and then undo its history in a temporary copy."""
    with closing(Campaign.open_read_only(path) if path.stem == "format-1" else Campaign.open_file(path)) as campaign:
        content = load_campaign_content(campaign.get_settings(), base)
        Session(campaign, content)
        (
            list(serialize_campaign(CampaignView(campaign, GAME_MASTER))),
            list(generate_html(CampaignView(campaign), prose_only=False)),
            campaign.journal.search_entries("ink", 9),
        )
        with closing(campaign.create_snapshot()) as copy:
            session = Session(copy, content)
            for _step in range(40):
                if copy.undo_stack.get_top_name():
                    session.undo()
            view = session.get_view(GAME_MASTER).get_history()
            for field_path in view.list_versioned_paths():
                assert view.describe_field(field_path)
                for version in view.list_versions(field_path):
                    with suppress(CommandRejectedError):
                        session.restore_version(version)
            for item in view.list_trash_items():
                assert item.title
                with suppress(CommandRejectedError):
                    session.restore_from_trash(item.id)


def use_agent(path, base):
    file = read_agent(path)
    with closing(Campaign.create_in_memory("")) as campaign:
        Session(campaign, base).execute_command(AddAgent(agent=file.agent, mysteries=file.mysteries))
        Session(campaign, base)


def use_settings(path, base):
    preferences = Preferences()
    if preferences.load_error:
        preferences.update_values(theme="dark")
        raise UserFacingError(preferences.load_error)


def use_export(path, base):
    imported = import_campaign(path, base)
    try:
        use_campaign(imported, base)
    finally:
        imported.unlink()


def run_trials(files, base):
    """Return the counts of files that were read and rejected. Any other exception propagates."""
    directory, rng, results = get_data_directory(), random.Random(files), Counter()
    directory.mkdir(parents=True, exist_ok=True)
    with closing(Campaign.open_read_only(VALID_CAMPAIGN)) as campaign:
        game = campaign.load_game()
        agent = game.get_agent("a1").copy_with(
            cards={key: card for key, card in game.get_agent("a1").cards.items() if key in base.assets}
        )
        texts = {
            "export.json": (
                "".join(text for text, _progress in serialize_campaign(CampaignView(campaign, GAME_MASTER))),
                use_export,
            ),
            "export-1.json": ((FIXTURES / "format-1.json").read_text("utf-8"), use_export),
            "agent.json": (serialize_agent(game, agent, b"picture"), use_agent),
            "settings.json": (PreferenceValues().model_dump_json(), use_settings),
        }
    for number in range(files):
        name = rng.choice([*texts, *["format-2.vigil"] * 3, "format-1.vigil"])
        path, use = directory / name, texts[name][1] if name in texts else use_campaign
        valid_data = texts[name][0].encode() if name in texts else (FIXTURES / name).read_bytes()
        path.unlink(missing_ok=True)
        if rng.random() < 0.4:
            path.write_bytes(corrupt_bytes(valid_data, rng))
        elif name in texts:
            path.write_text(json.dumps(corrupt_value(json.loads(valid_data), rng)))
        else:
            path.write_bytes(valid_data)
            corrupt_cell(path, rng)
        before, start = path.read_bytes(), time.monotonic()
        try:
            use(path, base)
            results["read"] += 1
        except UserFacingError:
            results["refused"] += 1
        assert time.monotonic() - start < MAX_SECONDS, f"file {number} took too long"
        assert path.read_bytes() == before, f"file {number} was changed"
    return results


if __name__ == "__main__":
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    with tempfile.TemporaryDirectory() as data_home:
        os.environ["VIGILANCE_HOME"] = data_home
        print(dict(run_trials(int(sys.argv[1]), load_built_in_content())), "with no crash, hang or changed file")
