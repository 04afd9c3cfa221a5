"""A campaign with everything that the story exports must handle."""

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QColor, QImage

from tests.support.factories import MYSTERY, create_session
from vigilance_desktop.commands.augury import AddReport
from vigilance_desktop.commands.boards import LinkCards, PinCard
from vigilance_desktop.commands.case_file import AddEntity, UpdateBoard
from vigilance_desktop.model.case_file import Dossier
from vigilance_desktop.model.reports import Report, Roll
from vigilance_desktop.session.commands import PostEntry
from vigilance_desktop.text.markdown import find_links, format_image_reference

TABLE = "| Who | Fee | Note |\n|:--|--:|:-:|\n| @Roth | 12 | *paid* in [marks](https://example.invalid/a_b) |"
DIFFICULT_NAMES = ["Roth", "ROTH", 'A/B: "C" #1 ^[x]|y <b>&', "CON", "..", "notes.md", "Zoë", "Zoe\u0308", "x\x01\x85y"]


def create_png(color="red", size=(60, 40)):
    image, buffer = QImage(*size, QImage.Format.Format_RGB32), QBuffer()
    image.fill(QColor(color))
    image.save(buffer, "PNG")
    return bytes(buffer.data())


def post_prose(session, text):
    names = {key: item.name for key, item in (session.game.dossiers | session.game.agents).items()}
    session.execute_command(PostEntry(text=text, links=find_links(text, names)))


def add_report(session, **fields):
    session.execute_command(AddReport(report=Report(**fields)))


def create_story_session(content, path):
    """The dossiers have `DIFFICULT_NAMES`, from d3 on. The chapters are Arrival, Departure and Departure again."""
    session = create_session(content, path, agents=[{"name": "Ruth & <Co>"}], tracks=[MYSTERY])
    image_id = session.add_image(create_png())
    for name in DIFFICULT_NAMES:
        dossier = Dossier(kind="person", name=name, picture=image_id, mystery="k2", tags=("old friend", "1957"))
        session.execute_command(AddEntity(item=dossier))
    for key in ("d3", "d5", "k2", "a1"):
        session.execute_command(PinCard(board=next(iter(session.game.boards), None), key=key))
    (board_id,) = session.game.boards
    session.execute_command(PinCard(board=board_id, key=None, note="Who <b>paid</b>?"))
    session.execute_command(LinkCards(board=board_id, ends=("d3", "k2"), label="suspect"))
    session.execute_command(UpdateBoard(key=board_id, changes={"picture": image_id}))
    post_prose(session, "Before any chapter.")
    add_report(session, kind="chapter", title="Arrival", subject="3 May 1957")
    post_prose(session, f"The fees:\n\n{TABLE}\n\nSee [[Nowhere]], <i>raw</i> \x02 and [bad](http://a_b..c#1#2).")
    post_prose(session, f"{format_image_reference(image_id)}\n![Lost](picture:abc)")
    roll = Roll(kind="action", die=4, terms=(("Wits", 1),), challenge=(3, 9), score=5, outcome="weak")
    add_report(session, kind="move", title="Face Danger", roll=roll)
    add_report(session, kind="case", title="A torn ticket", text="It is for Graz.\n\nOne way.", about=("d3",))
    with session.campaign.open_transaction():
        session.campaign.journal.add_entry(" \n")
    add_report(session, kind="chapter", title="Departure")
    post_prose(session, "They left: " + ", ".join(f"@{name}" for name in DIFFICULT_NAMES) + " and @Ruth & <Co>.")
    add_report(session, kind="chapter", title="Departure")
    return session
