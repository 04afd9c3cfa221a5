"""Spell checking against a Hunspell dictionary, the game's words, the campaign's names and a personal word list."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from vigilance_desktop.errors import UserFacingError
from vigilance_desktop.file_io import create_directory, read_text, write_atomically
from vigilance_desktop.i18n import _
from vigilance_desktop.paths import get_data_directory, get_resource_path
from vigilance_desktop.text.dictionaries import Dictionary, find_built_in_dictionaries, find_user_dictionaries
from vigilance_desktop.writing_systems import UNSPACED, fold_text

MAX_SUGGESTIONS = 6
MAX_VOCABULARY_SUGGESTIONS = 3
MAX_WORD_LENGTH = 50
MAX_CACHED_WORDS = 20_000
_BRITISH_SPELLING_REGIONS = {"GB", "AU", "NZ", "IE", "ZA", "IN", "SG", "HK", "MT", "NG", "KE", "GH", "PK", "JM", "150"}
_HYPHENS = "-\u2010\u2011"
_COMPOUND_PART = re.compile(f"[^{_HYPHENS}*_](?:[^{_HYPHENS}]*[^{_HYPHENS}*_])?")
_NORMALIZED_CHARACTERS = str.maketrans("’\u2010\u2011", "'--", "*_\u00ad")
# The lookbehinds and possessive quantifiers keep the scan linear.
_SKIPPED_TEXT = (
    r"(?<!`)`++[^`\n]++`++"
    r"|(?:[A-Za-z]{2,10}://|www\.|mailto:|picture:)\S++"
    r"|(?<![\w.+-])[\w.+-]++@[\w-]++\.[\w.-]++"
)


def list_dictionaries() -> dict[str, Path]:
    """Return the `.dic` path for each language tag. The user's dictionaries override the built-in ones."""
    return dict(sorted((find_built_in_dictionaries() | find_user_dictionaries()).items()))


def _split_tag(tag: str) -> list[str]:
    return re.split("[-_.@]", tag.upper())


def choose_default_dictionary(locale_name: str) -> str:
    """Return the tag of the installed dictionary that best suits `locale_name`, such as `en_AU`."""
    language, *subtags = _split_tag(locale_name)
    tags = [tag for tag in list_dictionaries() if _split_tag(tag)[0] == language]
    if regional_tags := [tag for tag in tags if set(_split_tag(tag)[1:2]) & set(subtags)]:
        return regional_tags[0]
    if language == "EN":
        return "en_GB" if _BRITISH_SPELLING_REGIONS.intersection(subtags) else "en_US"
    # Among other regions, de_DE is a better guess than de_AT.
    return min(tags, key=lambda tag: _split_tag(tag)[1:2] not in ([], [language]), default="en_US")


@cache
def _compile_token_pattern() -> re.Pattern[str]:
    """Return a pattern that matches skipped text, or a word in group 1."""
    # `\w` does not match combining marks.
    marks = "".join(mark for mark in map(chr, range(0x300, 0x2100)) if unicodedata.category(mark)[0] == "M")
    letters = rf"[^\W_{UNSPACED}](?:[^\W_{UNSPACED}]++|[{marks}\u00ad\u200c\u200d])*+"
    joiner = rf"[*_]{{0,3}}[{_HYPHENS}'’][*_]{{0,3}}|\*{{1,3}}"
    return re.compile(rf"{_SKIPPED_TEXT}|({letters}(?:(?:{joiner}){letters})*+|[\uac00-\ud7a3]++)")


def _normalize_word(word: str) -> str:
    return unicodedata.normalize("NFC", word.translate(_NORMALIZED_CHARACTERS))


@lru_cache(maxsize=MAX_CACHED_WORDS)
def _split_phrase(phrase: str) -> tuple[str, ...]:
    return tuple(_normalize_word(word) for word in _compile_token_pattern().findall(phrase) if word)


def _index_words(phrases: Iterable[str]) -> dict[str, str]:
    """Return each word of `phrases`, keyed by its lower case. Of two spellings, the lower-case one is kept."""
    words = [word for phrase in phrases for word in _split_phrase(phrase)]
    return {word.lower(): word for word in words} | {word: word for word in words if word.islower()}


def _match_case(suggestion: str, word: str) -> str:
    if word.isupper():
        return suggestion.upper()
    return suggestion[0].upper() + suggestion[1:] if word[0].isupper() else suggestion


class SpellChecker:
    """It can be created on one thread and then used on another, but is not safe for concurrent calls."""

    def __init__(self, tag: str) -> None:
        if not (path := list_dictionaries().get(tag)):
            missing_path = get_data_directory() / "dictionaries" / f"{tag}.dic"
            raise UserFacingError(_("{file} or its .aff file is missing.").format(file=missing_path))
        self._dictionary = Dictionary(path)
        self._personal_path = get_data_directory() / "words.txt"
        self._game_words = _index_words(read_text(get_resource_path("content", "words.txt")).splitlines())
        self._personal_words = _index_words(self._read_personal_lines())
        self._names: dict[str, str] = {}
        self._is_accepted_by_dictionary = lru_cache(maxsize=MAX_CACHED_WORDS)(self._query_dictionary)

    def _read_personal_lines(self) -> list[str]:
        return read_text(self._personal_path).splitlines() if self._personal_path.exists() else []

    def _query_dictionary(self, word: str) -> bool:
        word = _normalize_word(word)
        if not 1 < len(word) <= MAX_WORD_LENGTH or any(map(str.isnumeric, word)):
            return True
        # With the full stop, Hunspell also accepts abbreviations such as "etc".
        if not self._dictionary.covers_script(word) or self._dictionary.has_word(f"{word}."):
            return True
        return word.endswith("'s") and self._dictionary.has_word(word[:-2])  # en_GB lacks many possessives.

    def _is_in_vocabulary(self, word: str) -> bool:
        """Return whether `word`, or the word of which it is a plural or a possessive, is in one of the lists."""
        key = _normalize_word(word).lower()
        stems = {key, key.removesuffix("'s"), key.removesuffix("s")}
        vocabularies = (self._names, self._game_words, self._personal_words)
        entries = (words[stem] for stem in stems for words in vocabularies if stem in words)
        # A proper name needs its capital, or the name "Thi" would hide the typing error "thi".
        return any(word[0].isupper() or not entry[0].isupper() for entry in entries)

    def _is_accepted(self, word: str) -> bool:
        return len(word) > MAX_WORD_LENGTH * 2 or self._is_accepted_by_dictionary(word) or self._is_in_vocabulary(word)

    def set_names(self, names: Iterable[str]) -> None:
        """Replace the campaign's names. Each word of a name is accepted on its own."""
        words = _index_words(names)
        self._names = _index_words(part for word in words.values() if "-" in word for part in word.split("-")) | words

    def find_misspellings(self, text: str) -> list[tuple[int, int]]:
        """Return the start and end index of each misspelled word, or part of a hyphenated word, in `text`."""
        spans: list[tuple[int, int]] = []
        for match in _compile_token_pattern().finditer(text):
            if match[1] and not self._is_accepted(match[1]):
                parts = _COMPOUND_PART.finditer(text, *match.span())
                spans += (part.span() for part in parts if not self._is_accepted(part[0]))
        return spans

    def _find_similar_words(self, word: str) -> list[str]:
        """Return the names, game words and personal words within a small edit distance of `word`, nearest first."""
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        stem, suffix = (word[:-2], word[-2:]) if word.lower().endswith("'s") else (word, "")
        # Most short words are one edit away from some name in the game's tables.
        game_words = [entry for key, entry in self._game_words.items() if len(stem) > 4 or key == stem.lower()]
        matches = extract(
            stem,
            [*self._names.values(), *self._personal_words.values(), *game_words],
            scorer=OSA.distance,
            processor=fold_text,
            score_cutoff=0 if len(stem) < 4 else 1 if len(stem) < 7 else 2,
            limit=MAX_VOCABULARY_SUGGESTIONS,
        )
        return [_match_case(similar_word, word) + suffix for similar_word, _distance, _index in matches]

    def suggest_words(self, word: str) -> list[str]:
        """Return up to `MAX_SUGGESTIONS` replacements for `word`, best first."""
        normalized_word = _normalize_word(word)
        if not 0 < len(normalized_word) <= MAX_WORD_LENGTH:
            return []
        suggestions = self._find_similar_words(normalized_word) + self._dictionary.suggest_words(normalized_word)
        apostrophe = "’" if "’" in word else "'"
        unique_suggestions = dict.fromkeys(re.sub("['’]", apostrophe, suggestion) for suggestion in suggestions)
        return [suggestion for suggestion in unique_suggestions if suggestion != word][:MAX_SUGGESTIONS]

    def add_word(self, word: str) -> None:
        """Append `word` to the personal list. Raises `UserFacingError` if that cannot be read or written."""
        lines = self._read_personal_lines()  # The user may have edited the file since it was loaded.
        known_words = {entry for line in lines for entry in _split_phrase(line)}
        if new_words := [entry for entry in _split_phrase(word) if entry not in known_words]:
            lines += new_words
            try:
                create_directory(self._personal_path.parent)
            except OSError as error:
                message = _("{file} cannot be written: {cause}.")
                raise UserFacingError(message.format(file=self._personal_path, cause=error.strerror)) from error
            with write_atomically(self._personal_path) as temporary_path:
                temporary_path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        self._personal_words = _index_words(lines)
