"""What / offers on the page: moves, tables, generators and the Augury."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QTextEdit

from vigilance_desktop.commands.augury import AskAugury
from vigilance_desktop.i18n import _
from vigilance_desktop.model.labels import LABELS
from vigilance_desktop.rules.mechanics.oracles import LIKELIHOODS, Likelihood
from vigilance_desktop.rules.suggestions import suggest_moves
from vigilance_desktop.session.commands import RollTable
from vigilance_desktop.session.editor import CommandResult
from vigilance_desktop.text.search import FUZZY_MATCH
from vigilance_desktop.ui.augury.generator_actions import create_generator_actions
from vigilance_desktop.ui.binding.play_actions import NamedAction, PlayActions
from vigilance_desktop.ui.binding.view_model import CampaignViewModel
from vigilance_desktop.ui.widgets.lists import ListRow

DEFAULT_KEYS = (
    *("move:investigate-a-mystery", "move:face-danger", "move:gather-information", "move:compel"),
    *("augury:even", "table:action-theme", "table:full-name", "generator:1"),
)
_LAST_QUESTION = re.compile(r"([^.!?。！？]{1,300}[?？])\W*$")
_SENTENCE_START = re.compile(r"(^|[.!?:\"“#>*-])\s*$")
_LEADING_ARTICLE = re.compile(r"(An?|The) ")


def fit_into_sentence(result: str, preceding_text: str) -> str:
    """Return a table's `result` as it reads after `preceding_text`. Only an article is known not to be a name."""
    if _SENTENCE_START.search(preceding_text[-20:]):
        return result
    return (result[0].lower() + result[1:] if _LEADING_ARTICLE.match(result) else result).removesuffix(".")


class SlashCommands:
    def __init__(self, edit: QTextEdit, model: CampaignViewModel, insert_text: Callable[[str], object]) -> None:
        self._edit, self._model, self._insert_text = edit, model, insert_text
        extra_actions = {
            f"augury:{odds}": NamedAction(LABELS[odds], _("Augury"), partial(self._ask_augury, odds))
            for odds in LIKELIHOODS
        }
        for index, (name, action) in enumerate(create_generator_actions(edit, model)):
            extra_actions[f"generator:{index}"] = NamedAction(name, _("Generate"), action)
        self._play = PlayActions(model, self._roll_table, extra_actions)

    def _get_preceding_text(self) -> str:
        cursor = self._edit.textCursor()
        cursor.setPosition(cursor.block().position(), cursor.MoveMode.KeepAnchor)
        return cursor.selectedText()

    def _ask_augury(self, odds: Likelihood) -> None:
        """Ask the question that was typed just before the /, if there is one."""
        question = _LAST_QUESTION.search(self._get_preceding_text()[-400:])
        texts = (question[1].strip(),) if question else ()
        self._model.send_command(AskAugury(agent=self._model.agent_id, odds=odds, texts=texts))

    def _roll_table(self, table_id: str) -> None:
        def insert_result(result: CommandResult) -> None:
            if result.table_result:
                self._edit.setFocus()  # Real dice are typed elsewhere.
                self._insert_text(fit_into_sentence(result.table_result.text, self._get_preceding_text()))

        self._model.send_command(RollTable(table=table_id, agent=self._model.agent_id), insert_result)

    def list_rows(self, query: str) -> list[ListRow]:
        model, play = self._model, self._play
        if not query.strip():
            move_ids = suggest_moves(model.game, model.content, model.agent) if model.agent else []
            keys = dict.fromkeys([*(f"move:{key}" for key in move_ids), *DEFAULT_KEYS])
            return [play.create_row(key) for key in keys if key in play.actions]
        matches = play.index.find_matches(query)
        return [
            *(play.create_row(key) for grade, key in matches if grade < FUZZY_MATCH),
            *play.find_moves_with_stat(query),
            *(play.create_row(key) for grade, key in matches if grade == FUZZY_MATCH),
        ]

    def run_command(self, key: str) -> None:
        self._play.actions[key].run()
