"""Converts parsed Markdown spans to styled runs and to link rectangles."""

from itertools import accumulate

from PySide6.QtCore import QRectF

from vigilance_desktop.drawing.text import Paragraph, Run, get_utf16_length
from vigilance_desktop.drawing.theme import Colors
from vigilance_desktop.text.markdown import Span


def create_span_runs(spans: list[Span], role: str, color: str, colors: Colors) -> list[Run]:
    """`role` may be followed by styles, which apply to every span."""
    base, *base_styles = role.split()
    runs = []
    for span in spans:
        is_link = bool(span.link or span.url)
        styles = sorted({*span.styles, *base_styles, *["link"] * is_link})
        font = "typed" if "code" in styles else base
        runs.append(Run(span.text, " ".join([font, *styles]), colors.blue if is_link else color))
    return runs


def list_link_areas(spans: list[Span], paragraph: Paragraph, x: float, y: float) -> list[tuple[QRectF, str]]:
    """Return the rectangles of the links in `paragraph` at (`x`, `y`), each with its entity id or its URL."""
    ends = accumulate(get_utf16_length(span.text) for span in spans)
    return [
        (rect.translated(x, y), span.link or span.url)
        for span, end in zip(spans, ends, strict=True)
        if span.link or span.url
        for rect in paragraph.get_range_rects(end - get_utf16_length(span.text), end)
    ]
