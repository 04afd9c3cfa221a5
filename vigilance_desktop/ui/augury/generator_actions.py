"""The actions that open the generators, which are imported on first use."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from vigilance_desktop.i18n import _
from vigilance_desktop.ui.binding.navigation import MissionTarget
from vigilance_desktop.ui.binding.view_model import CampaignViewModel


def open_generator(parent: QWidget, model: CampaignViewModel, generator_id: str) -> None:
    from vigilance_desktop.ui.augury.generator_dialog import GeneratorDialog

    GeneratorDialog(parent, model, generator_id)


def create_generator_actions(parent: QWidget, model: CampaignViewModel) -> list[tuple[str, Callable[[], None]]]:
    names = {"person": _("Person"), "place": _("Place"), "foe": _("Foe"), "wand": _("Wand"), "agent": _("Agent")}
    return [
        (_("Mission"), partial(model.navigate_to, MissionTarget())),
        *((name, partial(open_generator, parent, model, key)) for key, name in names.items()),
    ]
