import re
import subprocess
import sys
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from vigilance_desktop.errors import UserFacingError
from vigilance_desktop.paths import get_data_directory, get_resource_path
from vigilance_desktop.text.spelling import SpellChecker, choose_default_dictionary, list_dictionaries

# Accents written as they sound, exclamations, and fragments of foreign names.
EXPECTED_UNKNOWN_WORDS = {
    *("Hairb", "Olrait", "Shoor", "PAH", "ahr", "badi", "dern", "ee", "ferra", "gessit", "hossle", "jert", "nuffa"),
    *("rane", "uont", "vay", "wamble", "Hoppla", "Kapow", "chiles", "dei", "des", "du", "mon", "ok", "su"),
}


def list_misspelled_words(checker, text):
    return [text[start:end] for start, end in checker.find_misspellings(text)]


def install_dictionary(tag, words="1\nword\n", affixes="SET UTF-8\n", encoding="utf-8"):
    path = get_data_directory() / "dictionaries" / f"{tag}.dic"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(words.encode(encoding))
    path.with_suffix(".aff").write_bytes(affixes.encode(encoding))
    return path


@pytest.fixture
def checker():
    with ThreadPoolExecutor() as executor:
        return executor.submit(SpellChecker, "en_GB").result()


def test_importing_and_listing_do_not_load_hunspell():
    code = "import sys, vigilance_desktop.text.spelling as s; s.list_dictionaries(); print('hunspell' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_tokenization(checker):
    cases = {
        "Teh colour, color etc. 😀 wrod": ["Teh", "color", "wrod"],
        "don't don’t 'quoted' ‘quotted’ ally's agents' No-Maj’s Aurors": ["quotted"],
        "well-known well-knwon half—wrod B-52s x2qz 3rd": ["knwon", "wrod"],
        "**un**likely _wrod_ **wrod** *agent*'s _well_-knwon @Zzyx @agent": ["wrod", "wrod", "knwon", "Zzyx"],
        "https://example.org/zzq www.zzq.org a.zzq@example.org ![](picture:abcdef) `zzq` ``zzq`` `wrod": ["wrod"],
        "cafe\u0301 cafe\u0301x dic\u00adtionary": ["cafe\u0301x"],
        "Привет שָׁלוֹם नमस्ते 他说wrod了 안녕 " + "zq" * 40: ["wrod"],
    }
    assert {text: list_misspelled_words(checker, text) for text in cases} == cases


def test_long_input_takes_linear_time(checker):
    for unit in ("a", "a.", "a-", "`", "*", "a@", "a'", "\u0301", "a_", "+"):
        start = time.process_time()
        checker.find_misspellings(unit * 50_000)
        assert time.process_time() - start < 2, unit


def test_names_are_replaced_and_need_their_capital(checker):
    text = "@Zoyka Vrelt’s Quorn-Zabbit Zabbit VRELT vrelt"
    checker.set_names(["Zoyka Vrelt", "Quorn-Zabbit", ""])
    assert list_misspelled_words(checker, text) == ["vrelt"]
    checker.set_names(["Vrelt", "Quorn"])
    assert list_misspelled_words(checker, text) == ["Zoyka", "Zabbit", "Zabbit", "vrelt"]


def test_suggestions_start_with_names_and_game_words(checker):
    checker.set_names(["Zoyka Vrelt"])
    expected = {"Vrlet’s": "Vrelt’s", "vrelt": "Vrelt", "Quiditch": "Quidditch", "Oblivate": "Obliviate"}
    assert {word: checker.suggest_words(word)[0] for word in expected} == expected
    assert "don't" in checker.suggest_words("dont")
    assert len(checker.suggest_words("dont")) == 6
    assert checker.suggest_words("") == checker.suggest_words("z" * 500) == []


def test_adding_a_word_keeps_the_users_edits(checker):
    path = get_data_directory() / "words.txt"
    assert list_misspelled_words(checker, "zorble") == ["zorble"]
    checker.add_word("zorble")
    path.write_bytes(b"\xef\xbb\xbfzorble\r\n\r\nquenk")
    checker.add_word("Vre\u0301lt")
    checker.add_word("quenk")
    assert path.read_text("utf-8") == "zorble\n\nquenk\nVrélt\n"
    for instance in (checker, SpellChecker("en_US")):
        assert list_misspelled_words(instance, "Zorble quenks Vrélt's wrod") == ["wrod"]


def test_an_unreadable_personal_list_is_named_and_not_replaced(checker):
    checker.add_word("zorble")
    path = get_data_directory() / "words.txt"
    path.write_bytes(b"caf\xe9\n")
    for action in (lambda: SpellChecker("en_GB"), lambda: checker.add_word("quenk")):
        with pytest.raises(UserFacingError, match=r"words\.txt"):
            action()
    assert path.read_bytes() == b"caf\xe9\n"


def test_default_dictionary():
    for tag in ("de_AT", "de_DE", "fr", "en_CA"):
        install_dictionary(tag)
    install_dictionary("es_ES").with_suffix(".aff").unlink()
    expected = {"en_GB": "en_GB", "en-AU": "en_GB", "en_US": "en_US", "en": "en_US", "en_CA": "en_CA", "C": "en_US"}
    expected |= {"de_AT": "de_AT", "de_CH": "de_DE", "fr_CA.UTF-8": "fr", "es_ES": "en_US", "": "en_US"}
    assert {name: choose_default_dictionary(name) for name in expected} == expected


@pytest.mark.parametrize(
    ("name", "encoding", "word", "misspelling"),
    [
        ("ISO8859-1", "latin-1", "größer", "größre"),
        ("ISO8859-2", "iso8859-2", "żółwie", "żółwei"),
        ("microsoft-cp1251", "cp1251", "привет", "привте"),
        ("UTF-8", "utf-8", "नमस्ते", "मनस्ते"),
    ],
)
def test_a_users_dictionary_overrides_a_built_in_one(tmp_path, monkeypatch, name, encoding, word, misspelling):
    monkeypatch.setenv("VIGILANCE_HOME", str(tmp_path / "Зоя é 林"))
    path = install_dictionary("en_US", f"1\r\n{word}\r\n", f"SET {name}\r\n", encoding)
    assert list_dictionaries()["en_US"] == path
    checker = SpellChecker("en_US")
    assert list_misspelled_words(checker, f"{word} {misspelling} λόγος {word}ẞ") == [misspelling, f"{word}ẞ"]
    assert word in checker.suggest_words(misspelling)
    assert checker.suggest_words("λόγος") == []


@pytest.mark.parametrize(
    ("words", "affixes"),
    [
        *((words, "SET UTF-8\n") for words in ("", "<html>", "5\n", "\0" * 99, "99999999999\nword\n")),
        *(("1\nword\n", affixes) for affixes in ("", "SET x\n")),
    ],
)
def test_a_damaged_dictionary_is_named(words, affixes):
    install_dictionary("xx", words, affixes)
    with pytest.raises(UserFacingError, match=r"xx\.(dic|aff)"):
        SpellChecker("xx")


def test_a_missing_dictionary_is_named():
    with pytest.raises(UserFacingError, match=r"xx\.dic"):
        SpellChecker("xx")


def iterate_prose(value):
    """Yield the strings within the TOML `value`, without ids and placeholders."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from iterate_prose(item)
    elif isinstance(value, str) and not re.fullmatch(r"[a-z0-9_/:.-]+", value):
        yield re.sub(r"\{[^}]*\}", " ", value)


def test_built_in_content_is_spelled_as_british_or_american_english(checker):
    paths = get_resource_path("content").rglob("*.toml")
    text = "\n".join(prose for path in paths for prose in iterate_prose(tomllib.loads(path.read_text("utf-8"))))
    unknown_text = " ".join(list_misspelled_words(checker, text))
    assert set(list_misspelled_words(SpellChecker("en_US"), unknown_text)) == EXPECTED_UNKNOWN_WORDS
