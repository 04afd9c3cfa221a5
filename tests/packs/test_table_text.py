import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vigilance_desktop.cli.main import main
from vigilance_desktop.errors import UserFacingError
from vigilance_desktop.packs.importers.tables import format_table, read_tables

RANGE_ROWS = [(1, 30, "Señora Díaz, widow"), (31, 99, "A knock; no caller"), (100, 100, "3 owls")]
TEXTS = [text for _minimum, _maximum, text in RANGE_ROWS]


def read_table(text, table_ids=()):
    (table,) = read_tables(text, "T", table_ids).tables
    return table


def run_check(tmp_path, capsys, name, data, *options):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    status, printed = main(["check", str(tmp_path / name), "--json", *options]), capsys.readouterr()
    if status:
        return printed.err
    (table,) = json.loads(printed.out)["tables"]
    return [(row["min"], row["max"], row["text"]) for row in table["rows"]]


CSV = '1-30,"Señora Díaz, widow"\n31-99,A knock; no caller\n100,3 owls\n'


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("t.csv", CSV),
        ("t.txt", CSV),
        ("t.csv", "Visitors,\n,\nRoll,Result\n" + CSV.replace("\n31", "\n,\n\n31") + ",\n"),
        ("t.csv", CSV.replace("\n", "\r\n").encode("utf-8-sig")),
        ("t.csv", CSV.encode("utf-16")),
        ("t.csv", b"\xfe\xff" + CSV.encode("utf-16-be")),
        ("t.csv", 'sep=;\nd100;Result\n01–30;Señora Díaz, widow\n31–99;"A knock; no caller"\n00;3 owls'),
        ("t.csv", 'Min,Max,Text\n1,30,"Señora Díaz, widow"\n31,99,A knock; no caller\n100,,3 owls'),
        ("t.csv", 'Result,Roll\n3 owls,100\n"Señora Díaz, widow",\'1-30\nA knock; no caller,31-99'),
        ("t.tsv", "1\t30\tSeñora Díaz, widow\n31\t99\tA knock; no caller\n100\t100\t3 owls"),
        ("t.txt", "Who is at the door?\n\n1 - 30 Señora Díaz, widow\n31-99: A knock; no caller \n00. 3 owls"),
        (
            "t.md",
            "# Door\n\n| d100 | Who |\n|:--|---|\n| 1-30 | Señora Díaz, widow |\n"
            "| 31-99 | A knock; no caller |\n| 00 | **3 owls** |",
        ),
    ],
)
def test_a_table_as_people_have_it_is_the_same_table(tmp_path, capsys, name, data):
    assert run_check(tmp_path, capsys, name, data) == RANGE_ROWS


@pytest.mark.parametrize("above", ["", "Result\n", "Visitors\n\n", "# Visitors\n", "Visitors:\n", "Visitors\nName\n"])
@pytest.mark.parametrize("bullet", ["", "- "])
def test_a_plain_list_gives_equal_chances(tmp_path, capsys, above, bullet):
    text = above + "".join(f"{bullet}{text}\n" for text in TEXTS) + "\n"
    assert run_check(tmp_path, capsys, "t.txt", text) == [
        (number, number, text) for number, text in enumerate(TEXTS, 1)
    ]


def test_another_encoding_is_never_guessed(tmp_path, capsys):
    assert "--encoding" in run_check(tmp_path, capsys, "t.csv", CSV.encode("cp1252"))
    assert "--encoding" in run_check(tmp_path, capsys, "t.csv", "1,a\n2,b".encode("utf-16-le"))
    assert run_check(tmp_path, capsys, "t.csv", CSV.encode("cp1252"), "--encoding", "cp1252") == RANGE_ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1-30,a\n41-100,b", "Line 2: there is a gap before this row: nothing covers 31-40"),
        ("Roll,Text\n1-30,a\n30-100,b", "Line 3: 30-100 overlaps"),
        ("d100,Text\n1-30,a\n31-99,b", "Line 3: there is a gap or an overrun at the end"),
        *(
            (f"{date},a\n11-50,b\n51-100,c", f"Line 1: “{date}” is a date")
            for date in ("10-Jan", "Jan-10", "1/10/2026", "2026-01-10", "10. Okt")
        ),
        ("1-30,a\nb\n31-100,c", "Line 2: “b” has no roll"),
        ("1-30,a\n100-31,b", "Line 2: the range 100-31 runs backwards"),
        ('1-30,"a\n31-100,b', "quotation marks"),
        ("1-99999999,a", "at most 100 dice"),
        ("\n \n", "no rows"),
        ("Roll,Result\n", "no rows"),
        ("Roll\n1-30\n31-99\n00", "Line 2: the roll 1-30 has no result"),
        pytest.param("row\n" * 100_001, "at most 100,000 rows", id="too-long"),
    ],
)
def test_faults_are_named_with_their_line(tmp_path, capsys, text, message):
    assert message in run_check(tmp_path, capsys, "t.csv", text)


def test_dice_are_read_from_the_rows_and_braces_stay_text(tmp_path, capsys):
    assert read_table("2-6 low\n7 seven\n8-12 high").dice == "2d6"
    assert run_check(tmp_path, capsys, "t.txt", "{nobody} in {city}") == [(1, 1, "{nobody} in {city}")]


def test_every_built_in_table_survives_the_editors_text_form(content):
    for table in content.tables.values():
        reparsed_table = read_table(format_table(table), content.tables)
        assert (reparsed_table.dice, [(row.min, row.max, row.text) for row in reparsed_table.rows]) == (
            table.dice,
            [(row.min, row.max, row.text) for row in table.rows],
        )


TABLE_PIECES = [*',;\t|\n"-–. 0123456789²٣{}\\', "\n", "\r", "Jan", "d6", "00", "text", "---"]
SPLICES = st.tuples(st.integers(0, len(CSV)), st.integers(0, 4), st.lists(st.sampled_from(TABLE_PIECES), max_size=3))


@settings(max_examples=4000)
@given(
    text=st.sampled_from([CSV, "a\nb\nc", "| 1 | a |\n| 2 | b |", ""]),
    splices=st.lists(SPLICES, min_size=1, max_size=8),
    source_format=st.sampled_from(["csv", "text", "markdown"]),
)
def test_damaged_tables_get_only_clear_errors(text, splices, source_format):
    for index, length, pieces in splices:
        start = index % (len(text) + 1)
        text = text[:start] + "".join(pieces) + text[start + length :]
    try:
        assert read_tables(text, "T", source_format=source_format).tables[0].rows
    except UserFacingError as error:
        assert str(error).endswith(".")


@pytest.mark.parametrize("separator", [",", "\t"])
def test_comment_lines_above_a_header_are_left_out(separator):
    text = f"# Exported: 2018-07-15\n# Source: notes\nRoll{separator}Result\n1-5{separator}Fog\n6{separator}Rain"
    (table,), warnings = read_tables(text, "T", source_format="csv" if separator == "," else "tsv")
    assert [(row.min, row.max, row.text) for row in table.rows] == [(1, 5, "Fog"), (6, 6, "Rain")]
    assert warnings[0] == "Line 1 is left out: “# Exported: 2018-07-15”"


@pytest.mark.parametrize("text", ["Gold\nTrap\nMonster\nItem\nNothing\nMap", "Face\nVoice\nName\nWand"])
def test_a_row_that_reads_like_a_heading_is_kept_with_those_above_it(text):
    assert [row.text for row in read_table(text).rows] == text.split("\n")


def test_every_line_that_is_left_out_of_a_list_is_named():
    warnings = read_tables("Trap\nItem\nGold\nMap", "T").warnings
    assert warnings == ["Line 1 is left out: “Trap”", "Line 2 is left out: “Item”"]


def test_quotation_marks_survive_pasting_and_editing():
    texts = ['"Run," she said', '"Swordfish"', '"Unclosed', 'A 12" wand']
    table = read_table("\n".join(f"{number}\t{text}" for number, text in enumerate(texts, 1)))
    assert [row.text for row in table.rows] == texts
    assert read_table(format_table(table)) == table
