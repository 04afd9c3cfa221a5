"""A case board in the JSON Canvas 1.0 format."""

import json
from collections.abc import Mapping

from vigilance_desktop.import_export.markdown_format import format_paragraph
from vigilance_desktop.model.case_file import Board

SCALE = 2  # Obsidian shows a whole note in a card, which needs more room than a card on the board.
CARD_WIDTH, CARD_HEIGHT, NOTE_HEIGHT = 340, 220, 140
BACKGROUND_SIDE = 1800 * SCALE  # The board fits its picture in this square, centered on the origin.
RED, YELLOW = "1", "3"


def format_canvas(board: Board, note_paths: Mapping[str, str], background_path: str | None) -> str:
    """`note_paths` maps an entity's id to the path of its note."""
    nodes: dict[str, dict[str, object]] = {}
    if background_path:
        corner = -BACKGROUND_SIDE // 2
        nodes["background"] = {"type": "group", "background": background_path, "backgroundStyle": "ratio"}
        nodes["background"] |= {"x": corner, "y": corner, "width": BACKGROUND_SIDE, "height": BACKGROUND_SIDE}
    for key, pin in board.pins.items():
        box = {"x": pin.x * SCALE - CARD_WIDTH // 2, "y": pin.y * SCALE, "width": CARD_WIDTH}
        if pin.note is not None:
            text = format_paragraph(pin.note).rstrip()
            nodes[key] = {"type": "text", "text": text, "color": YELLOW, **box, "height": NOTE_HEIGHT}
        elif key in note_paths:
            nodes[key] = {"type": "file", "file": note_paths[key], **box, "height": CARD_HEIGHT}
    edges = [
        {"id": f"string-{key}", "fromNode": link.ends[0], "toNode": link.ends[1], "toEnd": "none", "color": RED}
        | ({"label": link.label} if link.label else {})
        for key, link in board.threads.items()
        if nodes.keys() >= set(link.ends)
    ]
    canvas = {"nodes": [{"id": key, **node} for key, node in nodes.items()], "edges": edges}
    return json.dumps(canvas, ensure_ascii=False, indent="\t")
