import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from vigilance_desktop.import_export.typed_markdown import format_typed_text

MARKDOWN = MarkdownIt("commonmark").enable("table")


def export_text(text):
    def format_mention(span, is_in_table):
        return f"[[{span.text}{' in table' * is_in_table}]]"

    return format_typed_text(text, {"Roth": "d1"}, {"d1": "Kessler"}, format_mention).removesuffix("\n\n")


@pytest.mark.parametrize(
    "text",
    [
        "# Graz\n\n* one\n  + __two__\n\n1) ==three== #tag\n- [ ] four[^1]\n\n[^1]: A note",
        "| a | b |\n|:--|--:|\n| 1 \\| 2 | [[Old Town\\|town]] |",
        "[site](https://example.invalid/@Roth 'Title'), <https://example.invalid> and [[@Roth#Past|him]]",
        "`<b> @Roth` and 2 < 3\n\n```html\n<b>@Roth</b>\n```",
        "[site][1]\n\n[1]: https://example.invalid",
    ],
)
def test_markdown_is_exported_as_typed(text):
    assert export_text(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<b>@Roth</b> \\<i>", "\\<b>[[Kessler]]\\</b> \\<i>"),
        ("Halt!@Roth", "Halt\\![[Kessler]]"),
        ("@Roth\n\na | b\n-|-\n@Roth | 1", "[[Kessler]]\n\na | b\n-|-\n[[Kessler in table]] | 1"),
        ("[run](javascript:x)", "[run]\\(javascript:x)"),
        ("[roth]: gone", "[roth]\\: gone"),
        ("~~~~\nunclosed", "~~~~\nunclosed\n~~~~"),
    ],
)
def test_only_mentions_and_hazards_change(text, expected):
    assert export_text(text) == expected


PIECES = [
    "<b>",
    "<!--",
    "-->",
    "<div ",
    "`",
    "```",
    "~~~",
    "\\",
    "\n",
    "\n\n",
    "> ",
    "- ",
    "  ",
    "a|b\n-|-\n",
    "|",
    "x",
]


@settings(max_examples=3000)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_raw_html_stays_text(text):
    rendered = MARKDOWN.render(export_text(text))
    assert not any(tag in rendered for tag in ("<b>", "<!--", "<div"))
