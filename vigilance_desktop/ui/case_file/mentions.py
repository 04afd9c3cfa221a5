"""Lists the entries and entities that mention a dossier."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from operator import attrgetter

from PySide6.QtCore import Qt

from vigilance_desktop.i18n import _
from vigilance_desktop.model.case_file import Dossier
from vigilance_desktop.model.journal import JournalEntry
from vigilance_desktop.ui.binding.navigation import (
    EntityTarget,
    EntryTarget,
    Target,
    TopicTarget,
)
from vigilance_desktop.ui.binding.view_model import CampaignViewModel
from vigilance_desktop.ui.widgets.lists import ActionList, ListRow
from vigilance_desktop.writing_systems import is_unspaced, iterate_search_terms

MAX_ENTRIES = 8
MIN_NAME_LENGTH = 3
# The search also matches prefixes, so it is repeated with a higher limit if too few of its results are mentions.
CANDIDATE_LIMITS = (32, 512)


@lru_cache(maxsize=2 * CANDIDATE_LIMITS[-1])
def _join_terms(text: str) -> str:
    """Return the folded words of `text`, with a space before and after each."""
    terms = iterate_search_terms(text.replace("’", "'").replace("n't", "nt"))  # "Don't" does not mention Don.
    return f" {' '.join(term for term, _is_unspaced in terms)} "


def _find_entries_with_name(model: CampaignViewModel, name: str) -> list[JournalEntry]:
    """Return the newest `MAX_ENTRIES` entries whose visible text has `name` as whole words."""
    terms = _join_terms(name).strip()
    if len(terms) < 2 and not is_unspaced(terms):
        return []
    # Chinese and Japanese have no word boundaries to match.
    phrase = " " * (not is_unspaced(terms[0])) + terms + " " * (not is_unspaced(terms[-1]))
    entries: list[JournalEntry] = []
    for limit in CANDIDATE_LIMITS:
        candidates = sorted(model.journal.search_entries(name, limit), key=attrgetter("position"), reverse=True)
        # Formatting is slow, so prose is first tested as it is stored.
        likely_entries = (entry for entry in candidates if entry.report or phrase in _join_terms(entry.text))
        matches = (entry for entry in likely_entries if phrase in _join_terms(model.format_entry(entry)))
        if len(entries := list(islice(matches, MAX_ENTRIES))) == MAX_ENTRIES:
            break
    return entries


def _find_mentions(model: CampaignViewModel, dossier: Dossier) -> Iterator[tuple[Target, str]]:
    """Yield each link to where `dossier` is mentioned, with its text."""
    game, name = model.game, dossier.name.strip()
    linked_entries = model.journal.list_before(None, MAX_ENTRIES, dossier.id)
    entries = {entry.id: entry for entry in (*linked_entries, *_find_entries_with_name(model, name))}
    for entry in sorted(entries.values(), key=attrgetter("position"), reverse=True)[:MAX_ENTRIES]:
        yield EntryTarget(entry.id), " ".join(model.format_entry(entry).split())
    if linked_entries:
        yield TopicTarget(dossier.id), _("Show every @ mention in the journal")
    for board in game.boards.values():
        if dossier.id in board.pins:
            yield EntityTarget(board.id), _("Board: {name}").format(name=board.name)
    for agent in game.list_agents():
        if name in agent.bonds:
            yield EntityTarget(agent.id), _("Bond of {name}").format(name=agent.label)
    if len(name) < MIN_NAME_LENGTH:
        return
    for agent in game.list_agents():
        if name in agent.notes:
            yield EntityTarget(agent.id), _("Notes of {name}").format(name=agent.label)
    for track in game.tracks.values():
        if name in track.notes or name in track.truth:
            yield EntityTarget(track.id), _("Notes on {name}").format(name=track.name)
    for other in game.dossiers.values():
        is_mentioned = name in other.notes or any(name in detail.value for detail in other.details.values())
        if is_mentioned and other.id != dossier.id:
            yield EntityTarget(other.id), _("Dossier: {name}").format(name=other.label)


class MentionList(ActionList):
    def __init__(self, model: CampaignViewModel) -> None:
        super().__init__(_("Mentioned in"), lambda key: model.navigate_to(self._mentions[int(key)][0]))
        self._model = model
        self._mentions: list[tuple[Target, str]] = []
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_mentions(self, dossier: Dossier) -> None:
        self._mentions = list(_find_mentions(self._model, dossier))
        rows = [ListRow(str(index), text) for index, (_target, text) in enumerate(self._mentions)]
        self.show_rows(rows, _("Nowhere yet. Type the name in the journal"))
        self.setFixedHeight(len(self.rows) * self.row_height + 2)
