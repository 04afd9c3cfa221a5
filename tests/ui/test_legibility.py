import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QColor

from vigilance_desktop.drawing.theme import BOARD, DARK, LIGHT

FOREGROUNDS = ("ink", "soft", "blue", "strong", "weak", "miss")
PAIRS = [
    (foreground, background)
    for foreground in FOREGROUNDS
    for background in ("backdrop", "panel", "paper", "card", "tint")
]
PAIRS += [
    (foreground, background)
    for foreground in ("on_band", "on_band_soft", "on_band_alert")
    for background in ("band", "band_raised")
]
PAIRS += [("on_blue", "blue")]
PRINT_SCALE_SCRIPT = """
from vigilance_desktop.ui.app import application
application.Application.exec = lambda app: print(app.devicePixelRatio())
application.run_application(None)
"""


def compute_luminance(color):
    linear = [v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in QColor(color).getRgbF()[:3]]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def compute_contrast(first, second):
    darker, lighter = sorted((compute_luminance(first), compute_luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_every_ink_meets_wcag_aa_on_every_ground(theme):
    assert [pair for pair in PAIRS if compute_contrast(*(getattr(theme, name) for name in pair)) < 4.5] == []


def test_board_cards_meet_wcag_aa():
    assert [kind for kind, pair in BOARD.items() if compute_contrast(*pair) < 4.5] == []


def test_a_chosen_text_size_is_used_at_the_next_start(open_window):
    player = open_window()
    player.trigger_menu_action("150%")
    assert player.has_visible_label("next start")
    player.quit_app()
    env = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    assert float(subprocess.check_output([sys.executable, "-c", PRINT_SCALE_SCRIPT], env=env, timeout=120)) == 1.5
