"""Facts about writing systems, for search, links and layout."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

# The inside of a character class: Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, whose words are not set apart.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff"
UNSPACED += "\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af"
# Accents, Hebrew points and Arabic vowel marks. Other marks, such as Indic vowel signs, distinguish words.
_IGNORED_MARKS = "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7"
_IGNORED_MARKS += "\u0610-\u061a\u0640\u064b-\u065f\u0670\u00ad\u200b-\u200f\ufe0f]"
# Letters that Unicode does not decompose, with what people type in their place.
_BASE_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "ŧ": "t", "ŋ": "n", "ə": "e", "ґ": "г", "ى": "ي"}
    | {"æ": "ae", "œ": "oe", "þ": "th", "’": "'"}
)


def fold_text(text: str) -> str:
    """Return `text` without distinctions of case, accents and character width."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", re.sub(_IGNORED_MARKS, "", decomposed).translate(_BASE_LETTERS))


@cache
def _is_word_character(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"


def split_words(text: str) -> list[str]:
    """Return the folded words of `text`. Unlike `\\w`, this keeps combining marks within a word."""
    if text.isascii():
        return re.findall("[a-z0-9]+", text.lower())
    return "".join(character if _is_word_character(character) else " " for character in fold_text(text)).split()


def iterate_search_terms(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each folded word of `text`, with whether it is a run of an unspaced script."""
    for word in split_words(text):
        pieces = [word] if word.isascii() else re.split(f"([{UNSPACED}]+)", word)
        yield from ((piece, bool(index % 2)) for index, piece in enumerate(pieces) if piece)


def is_unspaced(character: str) -> bool:
    return not character.isascii() and bool(re.match(f"[{UNSPACED}]", character))


def is_right_to_left(text: str) -> bool:
    """Return whether the first letter of `text` is of a right-to-left script."""
    directions = () if text.isascii() else map(unicodedata.bidirectional, text)
    return next((direction for direction in directions if direction in ("L", "R", "AL")), "L") != "L"
