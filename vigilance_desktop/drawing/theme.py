"""The colours, fonts and sizes of the user interface and of print."""

from functools import cache
from typing import NamedTuple

import fontpkg_ibm_plex_mono
import fontpkg_ibm_plex_sans
import fontpkg_ibm_plex_serif
from PySide6.QtGui import QFont, QFontDatabase, QGuiApplication


class Colors(NamedTuple):
    backdrop: str
    panel: str
    paper: str
    card: str
    ink: str
    soft: str
    rule: str
    edge: str
    blue: str
    on_blue: str
    tint: str
    strong: str
    weak: str
    amber: str
    miss: str
    band: str = "#23201b"
    band_raised: str = "#3d382f"
    on_band: str = "#faf6ea"
    on_band_soft: str = "#d5c9ab"
    on_band_alert: str = "#ffa79d"

    def get_outcome_color(self, outcome: str) -> str:
        if outcome in ("strong", "yes", "success", "critical-success"):
            return self.strong
        return self.weak if outcome == "weak" else self.miss


LIGHT = Colors(
    backdrop="#e4dac3",
    panel="#efe7d2",
    paper="#faf6ea",
    card="#fffdf6",
    ink="#23201b",
    soft="#665e4e",
    rule="#c9bd9f",
    edge="#968a6c",
    blue="#1f4763",
    on_blue="#fffdf6",
    tint="#dae3e8",
    strong="#2c6444",
    weak="#7d5108",
    amber="#cc9a3a",
    miss="#a3271f",
)
DARK = Colors(
    backdrop="#151412",
    panel="#27241f",
    paper="#1f1d19",
    card="#2b2823",
    ink="#ece5d2",
    soft="#b3a98f",
    rule="#48423a",
    edge="#7d745f",
    blue="#8fbddc",
    on_blue="#12202b",
    tint="#2c3a44",
    strong="#7fc79c",
    weak="#e2b560",
    amber="#c99a3f",
    miss="#f0918a",
    band="#0c0b0a",
    band_raised="#2b2823",
)
WHITE = "#ffffff"
PRINT = LIGHT._replace(
    paper=WHITE, card=WHITE, tint=WHITE, ink="#000000", soft="#4a453b", rule="#aaaaaa", edge="#666666"
)

# The background and accent colours of each kind of card, in both themes.
CORK = "#a87c4b"
BOARD = {
    "mystery": ("#f1dfb1", "#a3271f"),
    "clue": ("#fffdf6", "#85570a"),
    "person": ("#fffdf6", "#1f4763"),
    "agent": ("#dfe8ee", "#1f4763"),
    "place": ("#e6eedb", "#2c6444"),
    "faction": ("#f3e0da", "#a3271f"),
    "artifact": ("#e9e2f0", "#5b3f7a"),
    "note": ("#f9ee9c", "#665e4e"),
    "string": ("#b81d18", "#ffd9d2"),
}

GAP = 8
PADDING = 12
RADIUS = 4
CONTROL_HEIGHT = 26
COLUMN_WIDTH = 720

SANS, MONO, SERIF = "IBM Plex Sans", "IBM Plex Mono", "IBM Plex Serif"
FONT_FILES = (
    fontpkg_ibm_plex_sans.ROOT / "files" / "IBMPlexSans[wdth,wght].ttf",
    fontpkg_ibm_plex_mono.ROOT / "files" / "IBMPlexMono-Regular.ttf",
    fontpkg_ibm_plex_mono.ROOT / "files" / "IBMPlexMono-Bold.ttf",
    fontpkg_ibm_plex_serif.ROOT / "files" / "IBMPlexSerif-Regular.ttf",
    fontpkg_ibm_plex_serif.ROOT / "files" / "IBMPlexSerif-Bold.ttf",
    fontpkg_ibm_plex_serif.ROOT / "files" / "IBMPlexSerif-Italic.ttf",
)
# Family, size in pixels, bold, extra letter spacing in percent.
_FONT_ROLES: dict[str, tuple[str, int, bool, int]] = {
    "body": (SANS, 13, False, 0),
    "bold": (SANS, 13, True, 0),
    "small": (SANS, 12, False, 0),
    "small-bold": (SANS, 12, True, 0),
    "fine": (SANS, 10, False, 0),
    "fine-bold": (SANS, 10, True, 0),
    "prose": (SERIF, 16, False, 0),
    "prose-title": (SERIF, 22, True, 0),
    "prose-heading": (SERIF, 18, True, 0),
    "print-prose": (SERIF, 14, False, 0),
    "typed": (MONO, 13, False, 0),
    "typed-bold": (MONO, 13, True, 0),
    "digit": (MONO, 12, False, 0),
    "digit-bold": (MONO, 12, True, 0),
    "caption": (MONO, 10, False, 5),
    "heading": (MONO, 11, True, 12),
    "stamp": (MONO, 12, True, 19),
    "title": (MONO, 15, True, 0),
    "brand": (MONO, 16, True, 25),
    "name": (MONO, 19, True, 0),
    "figure": (MONO, 22, True, 0),
    "display": (MONO, 28, True, 0),
}


@cache
def load_fonts() -> None:
    for path in FONT_FILES:
        QFontDatabase.addApplicationFont(str(path))


@cache
def get_font(role: str) -> QFont:
    """Return the font of `role`, which may be followed by styles, as in `prose strong em`."""
    name, *styles = role.split()
    family, size, bold, spacing = _FONT_ROLES[name]
    bold = bold or "strong" in styles
    font = QFont(family)
    font.setItalic("em" in styles)
    font.setStrikeOut("s" in styles)
    font.setUnderline("link" in styles)
    font.setPixelSize(size)
    if family == SANS:  # A variable font, of which Qt lists only the regular weight.
        font.setVariableAxis(QFont.Tag("wght"), 620 if bold else 400)
    elif bold:
        font.setBold(True)
    if spacing:  # Qt would multiply an absolute spacing by a printer's resolution.
        font.setLetterSpacing(QFont.SpacingType.PercentageSpacing, 100 + spacing)
    # Unhinted widths are the same on the screen and on paper. Without ligatures, text copied from a PDF is as typed.
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("liga"), 0)
    return font


def get_theme_colors() -> Colors:
    """Return the light or dark colours, according to the application's palette."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT
