"""The File menu's actions on the open campaign: exporting, and saving a copy."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from PySide6.QtWidgets import QMainWindow, QWidget

from vigilance_desktop.file_io import Job, write_chunks
from vigilance_desktop.i18n import _
from vigilance_desktop.model.visibility import Viewer
from vigilance_desktop.paths import CAMPAIGN_SUFFIX, to_file_stem
from vigilance_desktop.ui.binding.view_model import CampaignViewModel
from vigilance_desktop.ui.widgets.dialogs import BaseDialog, choose_file, show_message
from vigilance_desktop.ui.widgets.factories import create_button, create_label


def export_campaign(window: QMainWindow, model: CampaignViewModel) -> None:
    from vigilance_desktop.import_export.campaign_json import serialize_campaign
    from vigilance_desktop.ui.widgets.progress_dialog import ProgressDialog

    def write_export(path: Path, *, secrets: bool) -> Job:
        with model.file.open_snapshot(Viewer(sees_secrets=secrets)) as view:
            yield from write_chunks(path, serialize_campaign(view))

    def choose_path(title: str, *, secrets: bool) -> None:
        def start_export(path: Path) -> None:
            model.flush_requested.emit()
            message = _("Saved {file}.").format(file=path.name)
            job = write_export(path, secrets=secrets)
            ProgressDialog(
                window,
                _("Saving {file}").format(file=path.name),
                job,
                lambda: window.statusBar().showMessage(message, 6000),
            )

        choose_file(window, _("Export the Campaign"), "*.json", start_export, to_file_stem(title) + ".json")

    def ask_about_secrets() -> None:
        if not model.file.has_secrets():
            choose_path(model.view.title, secrets=True)
            return
        dialog = BaseDialog(window, _("This Campaign Holds Secrets"))
        text = _(
            "A full export includes secret dossiers, fields, clocks and truths, and blacked-out words. "
            "A copy for players leaves them out, so it cannot serve as your own backup."
        )

        def choose_export(title: str, *, secrets: bool) -> None:
            dialog.accept()
            choose_path(title, secrets=secrets)

        players_title = _("{title} (for players)").format(title=model.view.title)
        dialog.build_layout(
            create_label(text, wrap=True),
            confirm_text=_("Copy for players…"),
            accept=lambda: choose_export(players_title, secrets=False),
            extra=create_button(_("Export everything…"), lambda: choose_export(model.view.title, secrets=True)),
        )
        dialog.open()

    model.flush_and_run(ask_about_secrets)


def export_story(window: QMainWindow, model: CampaignViewModel, file_format: Literal["epub", "vault"]) -> None:
    from vigilance_desktop.import_export.scope import JournalSelection
    from vigilance_desktop.ui.printing.story_export import export_epub, export_vault

    export = export_epub if file_format == "epub" else export_vault
    model.flush_and_run(
        lambda: export(window, model, JournalSelection(), lambda message: window.statusBar().showMessage(message, 6000))
    )


def _ask_copy_path(window: QWidget, model: CampaignViewModel, on_success: Callable[[Path], object]) -> None:
    name = to_file_stem(_("{title} (copy)").format(title=model.view.title)) + CAMPAIGN_SUFFIX
    choose_file(window, _("Save a Copy"), f"*{CAMPAIGN_SUFFIX}", on_success, name)


def save_copy(window: QWidget, model: CampaignViewModel) -> None:
    _ask_copy_path(window, model, lambda path: model.flush_and_run(lambda: model.file.save_copy(path)))


def recover_to_copy(window: QWidget, model: CampaignViewModel, on_success: Callable[[], object]) -> None:
    """After a failed save, ask for a path and move the session there. `on_success` retries the failed action."""

    def continue_in_copy(path: Path) -> None:
        missing_data = model.file.recover_to_copy(path)
        model.file_moved.emit(path)
        on_success()
        if not model.unsaved:
            model.saved.emit()
        if missing_data:
            show_message(window, _("Please note"), str(missing_data))

    _ask_copy_path(window, model, lambda path: model.run_action(lambda _faces: continue_in_copy(path)))
