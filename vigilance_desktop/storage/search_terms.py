"""Terms for the full-text index. SQLite splits and folds ASCII, and these functions handle all other text."""

import re
from itertools import pairwise

from vigilance_desktop.writing_systems import iterate_search_terms

_NON_ASCII_CHUNK = re.compile(r"(?<![^\s])[!-~]*[^\x00-\x7f][^ \t\n]*")


def _get_bigrams(run: str) -> list[str]:
    return [first + second for first, second in pairwise(run)]


def get_extra_terms(text: str) -> str:
    """Return the terms to index beside `text`: non-ASCII words folded, and unspaced text as characters and pairs."""
    if text.isascii():
        return ""
    terms: dict[str, None] = {}
    for word, is_unspaced in iterate_search_terms(" ".join(_NON_ASCII_CHUNK.findall(text))):
        terms |= dict.fromkeys([*word, *_get_bigrams(word)] if is_unspaced else [word])
    return " ".join(terms)


def build_match_query(text: str) -> str:
    """Return an FTS5 query in which each word of `text` starts a word, or occurs anywhere if it is unspaced."""
    terms = []
    for word, is_unspaced in iterate_search_terms(text):
        if is_unspaced:
            terms += [f'"{term}"' for term in _get_bigrams(word) or [word]]
        else:
            terms.append(f'"{word}"' + "*" * (len(word) > 1))
    return " ".join(terms)
