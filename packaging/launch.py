import os

from vigilance_desktop.cli.main import main


def print_corrections(text: str) -> None:
    """Print each dictionary's tag, and its first suggestion for each misspelling in `text`, for the smoke test."""
    from vigilance_desktop.text.spelling import SpellChecker, list_dictionaries

    for tag in list_dictionaries():
        checker = SpellChecker(tag)
        print(tag, *(checker.suggest_words(text[start:end])[0] for start, end in checker.find_misspellings(text)))


if sample_text := os.environ.get("VIGILANCE_PRINT_CORRECTIONS"):
    print_corrections(sample_text)
else:
    raise SystemExit(main())
