"""Campaigns of a given length, filled from real play."""

import os
import random
import tempfile
from contextlib import closing, contextmanager
from itertools import cycle, islice, pairwise
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage

from tests.support.factories import MYSTERY, create_game
from tests.support.random_player import RandomPlayer
from vigilance_desktop.model.case_file import DOSSIER_KINDS, Board, BoardLink, Dossier, Pin
from vigilance_desktop.packs.built_in import load_built_in_content
from vigilance_desktop.session.session import Session
from vigilance_desktop.storage.backups import back_up_campaign
from vigilance_desktop.storage.campaign import Campaign

SIZES = {"new": (0, 1, 5), "10,000": (10_000, 3, 200), "100,000": (100_000, 12, 2_000)}  # Entries, agents, dossiers.
MOVES = ["face-danger", "gather-information", "investigate-a-mystery", "secure-an-advantage", "compel", "hide-out"]
PROSE = "The night porter swears that nobody came up the stairs, and keeps one hand below the desk while he says it. "
ASSETS = [
    ["bookworm/1", "potioneer/1", "owl/2"],
    ["quickdraw/1", "veela/1", "cat/1"],
    ["healer/1", "loyalist/1", "toad/1"],
]


def _create_image(rng):
    image, buffer = QImage(rng.randbytes(80 * 60 * 4), 80, 60, QImage.Format.Format_RGB32), QBuffer()
    image.scaled(800, 600).save(buffer, "JPEG")
    return bytes(buffer.data())


def _add_case_file(game, campaign, count):
    """A tenth of the dossiers have a picture. Up to 300 are on a board, each strung to the one before."""
    rng, keys = random.Random(count), [f"d{game.serial + number + 1}" for number in range(count)]
    dossiers = {
        key: Dossier(
            id=key,
            kind=DOSSIER_KINDS[index % len(DOSSIER_KINDS)],
            name=" ".join(rng.sample(PROSE.split(), 2)).title() + f" {index}",
            notes=PROSE,
            picture=campaign.add_image(_create_image(rng)) if index % 10 == 0 else None,
        )
        for index, key in enumerate(keys)
    }
    board = Board(
        id=f"b{game.serial + count + 1}",
        name="Board",
        pins={key: Pin(x=index % 20 * 220, y=index // 20 * 200) for index, key in enumerate(keys[:300])},
        threads={"-".join(ends): BoardLink(ends=ends, label="knows") for ends in pairwise(keys[:300])},
    )
    return game.copy_with(dossiers=dossiers, boards={board.id: board}, serial=game.serial + count + 1)


def create_campaign(path, content, entries, agents, dossiers=0):
    """Every third entry is prose, and the rest are cards from random play."""
    player = RandomPlayer(Session(Campaign.create_in_memory(""), content), 1)
    for _move in range(300 if entries else 0):
        player.play_move()
    reports = cycle([entry.report for entry in player.session.campaign.journal])
    party = [
        {"name": f"Agent {number + 1}", "abilities": ASSETS[number % 3], "bonds": ["Odile"]} for number in range(agents)
    ]
    game = create_game(content, agents=party, tracks=[{**MYSTERY, "name": f"Mystery {number}"} for number in range(2)])
    with closing(Campaign.create_file(path, path.stem, game)) as campaign, campaign.open_transaction():
        campaign.save_game(game, _add_case_file(game, campaign, dossiers))
        for number, report in enumerate(islice(reports, entries)):
            campaign.journal.add_entry(PROSE * (1 + number % 5)) if number % 3 == 0 else campaign.journal.add_entry(
                report=report
            )
    return path


@contextmanager
def create_sample_campaigns(sizes=()):
    """Yield the path of a campaign for each key of SIZES in `sizes`, or for every key if `sizes` is empty."""
    with tempfile.TemporaryDirectory(
        dir=Path.home()
    ) as directory:  # The temporary directory may be in memory, which would hide the cost of syncing.
        os.environ["VIGILANCE_HOME"] = directory
        paths = {
            size: create_campaign(Path(directory, f"{size}.vigil"), load_built_in_content(), *SIZES[size])
            for size in sizes or SIZES
        }
        for path in paths.values():
            back_up_campaign(path)  # As the app leaves a campaign when it closes.
        yield paths
