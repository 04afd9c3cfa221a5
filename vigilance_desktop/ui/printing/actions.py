"""Opens the print dialog."""

from PySide6.QtWidgets import QWidget

from vigilance_desktop.ui.binding.view_model import CampaignViewModel


def open_print_dialog(
    window: QWidget, model: CampaignViewModel, document_kind: str = "sheets", selected_id: str | None = None
) -> None:
    from vigilance_desktop.ui.printing.dialog import PrintDialog  # Qt's print support is slow to load.

    model.flush_and_run(lambda: PrintDialog(window, model, document_kind, selected_id))
