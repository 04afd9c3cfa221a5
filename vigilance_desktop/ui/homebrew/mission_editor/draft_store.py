"""Keeps an unfinished mission in the campaign's settings."""

import json

from vigilance_desktop.i18n import _
from vigilance_desktop.model.mission import Mission
from vigilance_desktop.packs.mission_draft import MissionDraft
from vigilance_desktop.session.commands import DiscardText
from vigilance_desktop.ui.binding.view_model import CampaignViewModel

DRAFT_PREFIX = "draft:mission"


class DraftStore:
    """The pictures have a setting of their own, so that typing does not write them again."""

    def __init__(self, model: CampaignViewModel, name: str) -> None:
        self._model = model
        self._text_key, self._pictures_key = f"{DRAFT_PREFIX}:{name}", f"{DRAFT_PREFIX}-pictures:{name}"
        self._saved_picture_ids: set[str] | None = None

    def load_draft(self) -> MissionDraft | None:
        """Return the saved draft, if any. One that cannot be parsed goes to the trash."""
        if not (text := self._model.get_setting(self._text_key)):
            return None
        try:
            pictures = json.loads(self._model.get_setting(self._pictures_key) or "{}")
            return MissionDraft(Mission.model_validate({**json.loads(text), "pictures": pictures}))
        except ValueError, TypeError:
            if self.discard_texts([text]):
                self.clear_draft()
            return None

    def save_draft(self, draft: MissionDraft) -> bool:
        if (pictures := draft.get_used_pictures()).keys() != self._saved_picture_ids:
            if not self._model.set_setting(self._pictures_key, json.dumps(pictures)):
                return False
            self._saved_picture_ids = set(pictures)
        return self._model.set_setting(self._text_key, draft.create_snapshot().model_dump_json())

    def clear_draft(self) -> bool:
        self._saved_picture_ids = None
        keys = filter(self._model.get_setting, (self._text_key, self._pictures_key))
        return all(self._model.set_setting(key, "") for key in keys)

    def discard_texts(self, texts: list[str]) -> bool:
        """Put `texts` in the trash as a secret. Return False if that could not be saved."""
        command = DiscardText(title=_("Mission"), text="\n\n".join(texts), secret=True)
        return not texts or self._model.run_action(lambda _faces: self._model.execute_command(command))
