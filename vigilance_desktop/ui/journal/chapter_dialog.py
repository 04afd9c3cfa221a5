"""The dialog that adds or edits a chapter heading."""

from PySide6.QtWidgets import QWidget

from vigilance_desktop.commands.augury import AddReport
from vigilance_desktop.i18n import _
from vigilance_desktop.model.journal import JournalEntry
from vigilance_desktop.model.reports import Report
from vigilance_desktop.session.commands import ReplaceReport
from vigilance_desktop.ui.binding.autosave import bind_dialog_drafts
from vigilance_desktop.ui.binding.view_model import CampaignViewModel
from vigilance_desktop.ui.widgets.dialogs import BaseDialog
from vigilance_desktop.ui.widgets.text_fields import LineEdit


class ChapterDialog(BaseDialog):
    def __init__(self, parent: QWidget, model: CampaignViewModel, entry: JournalEntry | None = None) -> None:
        super().__init__(parent.window(), _("Edit Chapter") if entry else _("New Chapter"))
        title, date = (
            LineEdit(_("Title"), role="title"),
            LineEdit(_("Date"), _("The date in the story, such as 9 March 1957")),
        )
        if entry and entry.report:
            title.setText(entry.report.title)
            date.setText(entry.report.subject)
        else:
            bind_dialog_drafts(model, self, {"chapter:title": title, "chapter:date": date})

        def save_chapter() -> bool:
            chapter = Report(kind="chapter", title=title.text().strip(), subject=date.text().strip())
            if entry and chapter.title:
                return model.send_command(ReplaceReport(entry=entry.id, report=chapter))
            return bool(chapter.title) and model.send_command(AddReport(report=chapter))

        self.build_layout(title, date, confirm_text=_("Save") if entry else _("Begin"), accept=save_chapter)
        self.open()
