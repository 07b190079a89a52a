import csv
import io
import json
import sqlite3
from contextlib import closing
from datetime import date, time

import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from askwell.errors import AskwellError
from askwell.task.checking import check_task
from askwell.task.drafting import draft_task, write_task
from askwell.task.editions import Edition, reading_as
from askwell.task.loading import load_task
from askwell.task.values import spell

TASK = "goals:\n  g:\n    table: %s\n    slots: [food]\n    offer: '{name}'\n    details: [phone]\n"
CLEAN = "name,food,phone\nMöhre,thai,007\nHeron,thai,010\nLadle,greek,\n"
ROWS = [
    {"name": "Möhre", "food": "thai", "phone": "007"},
    {"name": "Heron", "food": "thai", "phone": "010"},
    {"name": "Ladle", "food": "greek", "phone": None},
]


def read(goal, slot):
    cells = goal.table.cells[slot]
    return [cells.values[code] if code >= 0 else None for code in cells.codes]


def assert_as_clean(task):
    [goal] = task.goals
    assert list(goal.table.rows) == ROWS
    assert goal.slots[0].values == ("thai", "greek")
    assert read(goal, "food") == ["thai", "thai", "greek"]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", "\n,,\n", ",,\n")),
        *(title + CLEAN for title in ("\ufeff", "Food\n\n", "Our places,,\n", "Exported,today\n", "sep=,\n")),
        *(CLEAN + foot for foot in ("\nSource: us\n", "Total,,3\n", "---\n", "name,food,phone\n")),
        f"```csv\n{CLEAN}```\n",
        "Places, all of them\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("name,food,phone", " Name,FOOD ,Phone"),
        *(
            CLEAN.replace("Heron,thai", f"Heron,{food}")
            for food in ("THAI", " thai\xa0", "thai.", "th\u200bai")
        ),
        CLEAN.replace("007", '="007"'),
        CLEAN.replace("ö", "o\u0308"),
    ],
)
def test_a_csv_file_as_people_save_it_reads_as_the_clean_one(load, saved):
    assert_as_clean(load(TASK % "t.csv", t_csv=saved))


PRICED = "name,food,phone,price\nMöhre,thai,007,£10.50\nHeron,thai,010,£20\nLadle,greek,,£30\n"
NAMES = ["Möhre", "Heron", "Ladle"]


@pytest.fixture
def names(load, caplog):
    """The names in a table's rows, and the warnings about it."""
    return lambda table: (
        [row["name"] for row in load(TASK % "t.csv", t_csv=table).goals[0].table.rows],
        caplog.text,
    )


@pytest.mark.parametrize(
    "foot",
    [
        "Total,,,£60.50",
        "Total of all places,,,60.5",
        ",,,60.50",
        "Total (3 places),,,61\nAverage,,,20.17\nLast updated:,2030-01-02,,",
        "Note: prices include tax, service, water, bread, and more",
        "* Prices include tax,,,",
        "\nPrices include tax",
        "\nPrepared by:,Front desk",
        "(3 rows)",
    ],
)
def test_a_total_or_a_note_under_a_table_is_no_row(names, foot):
    assert names(PRICED + foot) == (NAMES, "")


def test_rules_and_subtotals_among_the_rows_are_no_rows(names):
    table = PRICED.replace("price\n", "price\n---,---,:--,--:\n").replace("Ladle", "thai Total,,,30.5\nLadle")
    assert names(table + "Subtotal,,,30\nGrand Total,,,60.5") == (NAMES, "")


@pytest.mark.parametrize(
    "last", ["Total Eclipse,,,25", "Total,thai,,25", "Old Mill,-,,", "Max,,,3", "#1 Grill,thai,011,5"]
)
def test_a_last_row_that_is_like_a_total_or_a_note_stays(names, last):
    assert names(PRICED + last) == ([*NAMES, last.split(",")[0]], "")


@pytest.mark.parametrize(
    ("last", "verdict"),
    [
        ("Prices include tax,,,", "is left out"),
        ("\nOld Mill,,,", "is left out"),
        ("Total,,,25", "is left out"),
        ("The Old Mill House,,,", "is read as a row"),
        ("*Star,thai,,", "is read as a row"),
    ],
)
def test_a_last_line_that_could_be_a_row_or_not_is_named_in_a_warning(names, tmp_path, last, verdict):
    found, warned = names(PRICED + last)
    first = last.strip().split(",")[0]
    assert found == NAMES + [first] * ("row" in verdict)
    assert f"t.csv:{5 + last.count('\n')}: {first!r} {verdict}" in warned
    assert sum(verdict in each.cause for each in check_task(tmp_path / "task.yaml").warnings) == 1


def test_headings_among_the_rows_share_one_warning(names):
    _, warned = names(PRICED.replace("Möhre", "ASIA\nMöhre").replace("Ladle", "EUROPE,,,\nLadle"))
    assert "t.csv:2: 'ASIA' is read as a row" in warned
    assert "The same goes for line 5." in warned


@pytest.mark.parametrize(
    "other",
    [
        "\nExtra,Price\nBread,2\nWater,1",
        ",,,\nOpening hours,,,\n,,,\nDay,Opens,,\nMonday,9:00,,\n,,,\nSunday,11:00,,",
        "Total,,,60.5\n\nCode,Meaning\nv,vegetarian",
        "\nSupplier,Town,Since,Van,Driver\nAcre,Ely,2019,white,Ines",
        "\nCook,Food\nInes,thai\n\nFood,Places\nthai,2",
    ],
)
def test_another_table_under_the_first_is_left_out(names, other):
    found, warned = names(PRICED + other)
    assert found == NAMES
    assert "starts another table, which is left out" in warned


@pytest.mark.parametrize(
    "rest",
    [
        "\nLadle,greek,,£30",
        "\nEurope\nNAME,Food,Phone,Price\nLadle,greek,,£30",
        "\nphone,price,food,name\n,£30,greek,Ladle",
        "\nExtra,Price\nBread,2\n\nname,food,phone,price\nLadle,greek,,£30",
        "\ntavern,food,phone,price\nLadle,greek,,£30",
    ],
)
def test_a_table_with_the_same_columns_goes_on_with_the_first(load, rest):
    assert list(load(TASK % "t.csv", t_csv=PRICED.partition("Ladle")[0] + rest).goals[0].table.rows) == list(
        load(TASK % "t.csv", t_csv=PRICED).goals[0].table.rows
    )


@pytest.mark.parametrize(
    ("group", "doubted"),
    [("Mill,thai,,free", False), ("Mill,korean,n/a,TBC", False), ("Mill,korean,,free", True)],
)
def test_a_row_of_words_after_an_empty_one_is_still_a_row(names, group, doubted):
    found, warned = names(f"{PRICED}\n{group}\nQuay,welsh,,£5")
    assert (found, "may be the header" in warned) == ([*NAMES, "Mill", "Quay"], doubted)


@pytest.mark.parametrize("mark", ['"', '""""', "''", "ditto", "Ditto", "do.", "〃", "\u201d", "-do-"])
def test_a_ditto_mark_repeats_the_cell_above(load, mark):
    table = f"name,food,phone\nAsh,thai,007\nElm,{mark},{mark}\nFir,{mark},010\nOak,greek,{mark}\n"
    rows = [list(row.values()) for row in load(TASK % "t.csv", t_csv=table).goals[0].table.rows]
    assert [row[1:] for row in rows] == [["thai", "007"], ["thai", "007"], ["thai", "010"], ["greek", "010"]]


def test_a_ditto_mark_passes_over_an_empty_cell(load):
    table = "name,food,phone\nAsh,thai,007\nElm,,010\nFir,ditto,011"
    assert read(load(TASK % "t.csv", t_csv=table).goals[0], "food") == ["thai", None, "thai"]


def test_a_mark_with_nothing_above_it_is_a_value(load):
    table = load(TASK % "t.csv", t_csv='name,food,phone\nA,thai,""""\nB,thai,cm\nC,thai,""""').goals[0].table
    assert [row["phone"] for row in table.rows] == ['"', "cm", '"']


@pytest.mark.parametrize(
    ("cells", "doubted"),
    [
        (["thai", "", "greek", ""], True),
        (["thai", "", "thai", ""], False),
        (["thai", "-", "greek", "-"], False),
    ],
)
def test_a_first_column_that_may_name_each_group_once_gets_a_warning(load, caplog, cells, doubted):
    table = "food,name,phone\n" + "".join(f"{cell},Ash,007\n" for cell in cells)
    assert read(load(TASK % "t.csv", t_csv=table).goals[0], "food") == [cells[0], None, cells[2], None]
    assert ("t.csv:2: 'thai' may be meant" in caplog.text) == doubted


@pytest.mark.parametrize(
    ("column", "keys", "cells", "values"),
    [
        ("town", "", ["St Ives", "St. Ives", "St Ives"], ["St Ives"] * 3),
        (
            "town",
            "",
            ["King's Lynn", "Kings Lynn", "Mill Rd.", "mill road"],
            ["King's Lynn"] * 2 + ["Mill Rd."] * 2,
        ),
        ("size", "", ["1.5", "15", "A-", "A"], ["1.5", "15", "A-", "A"]),
        ("day", "values: [Thursday]", ["Thurs", "thu."], ["Thursday"] * 2),
        ("pool", "type: yesno", ["x", "", "X", "?"], [True, False, True, None]),
        ("pool", "type: yesno", ["✓", ""], [True, False]),
        ("pool", "type: yesno", ["✓", "x", ""], [True, False, None]),
        ("dogs", "type: yesno", ["Yes (two at most)", "no*", ""], [True, False, None]),
        ("price", "type: number", ["£6.50", "Free"], [6.5, 0]),
        ("spaces", "type: number", ["3", "FULL"], [3, 0]),
    ],
)
def test_cells_as_people_type_them(load, column, keys, cells, values):
    table = f"name,{column}\n" + "".join(f"Ash,{cell}\n" for cell in cells)
    task = load(f"goals: {{g: {{table: t.csv, slots: {{{column}: {{{keys}}}}}}}}}", t_csv=table)
    assert read(task.goals[0], column) == values


def test_a_value_answers_to_the_spellings_that_were_merged_into_it(load):
    text = TASK.replace("[food]", "{food: {synonyms: {stir-fry: [wok]}}}") % "t.csv"
    [slot] = load(text, t_csv="name,food,phone\nAsh,stir fry,1\nElm,stir-fry,2").goals[0].slots
    assert [spell(slot, word) for word in ("stir-fry", "wok")] == ["stir fry"] * 2


def test_a_weekday_or_a_street_that_is_written_short_is_said_in_full(load):
    task = load("goals: {g: {slots: {day: [Mon, Thurs], light: [Sun, Shade], shop: [Mill Rd, St Ives]}}}")
    assert [slot.synonyms for slot in task.goals[0].slots] == [
        {"Mon": ("monday",), "Thurs": ("thursday",)},
        {},
        {"Mill Rd": ("mill road",)},
    ]


def test_a_dates_serial_number_is_refused_as_what_it_is(refusal):
    error = refusal("goals: {g: {table: t.csv, slots: {day: {type: date}}}}", t_csv="name,day\nAsh,47508")
    assert "format the column as dates" in error.fix


def test_a_draft_asks_what_a_caller_would_know(tmp_path):
    rows = [
        f"R{n},Lodge {'ABCD'[n]},{2 + n % 2},{n % 2},2030-01-1{n} 09:30,2029-12-0{n + 1}\n" for n in range(4)
    ]
    (tmp_path / "t.csv").write_text("ref,property,sleeps,sauna,starts_at,created_at\n" + "".join(rows))
    goal = draft_task(str(tmp_path / "t.csv"), tmp_path / "task.yaml")["goals"]["t"]
    assert {name: (slot["type"], slot.get("match")) for name, slot in goal["slots"].items()} == {
        "sleeps": ("number", "at_least"),
        "sauna": ("yesno", None),
        "day": ("date", None),
        "time": ("time", "at_least"),
    }
    assert goal["offer"].startswith("{property}")


def test_check_warns_of_a_cell_that_lists_values(write):
    [warning] = check_task(write(TASK % "t.csv", t_csv=CLEAN + "Both,Thai / greek,1\n")).warnings
    assert "'Thai / greek' is one value" in warning.cause


@pytest.mark.parametrize(
    ("cells", "keys"),
    [
        (["3.0", "4.0", "3.0"], {"type": "number", "whole": True}),
        (["9am", "noon", "18.30", "TBC"], {"type": "time", "match": "at_least"}),
        (["25/01/2030", "TBA", "26/01/2030"], {"type": "date"}),
        (["✓", "✗", "✓"], {"type": "yesno"}),
    ],
)
def test_a_draft_gives_a_column_its_type_however_it_is_typed(tmp_path, cells, keys):
    (tmp_path / "t.csv").write_text("name,x\n" + "".join(f"n{n},{cell}\n" for n, cell in enumerate(cells)))
    slots = draft_task(str(tmp_path / "t.csv"), tmp_path / "task.yaml")["goals"]["t"]["slots"]
    assert slots == {"x": keys | {"any": True, "relax": True}}


def test_a_draft_needs_a_header(tmp_path):
    (tmp_path / "t.csv").write_text("Heron,thai,10\nLadle,greek,20\nMill,thai,30\n")
    with pytest.raises(AskwellError, match="no header"):
        draft_task(str(tmp_path / "t.csv"), tmp_path / "task.yaml")


def test_json_and_json_lines(load):
    lines = "\n\n".join(map(json.dumps, [*ROWS[:2], {}, {"Name": "Ladle", "food": "greek"}]))
    assert_as_clean(load(TASK % "t.json", t_json=json.dumps(ROWS)))
    assert_as_clean(load(TASK % "t.json", t_json=json.dumps({"count": 3, "places": ROWS}, indent=1)))
    assert_as_clean(load(TASK % "t.jsonl", t_jsonl=lines))


def test_a_workbook_with_a_cover_sheet_a_title_and_merged_cells(load, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet("Cover").write(0, 0, "Our places")
        book.add_worksheet("Empty")
        book.add_worksheet("Spaces").write(0, 0, " ")
        book.add_worksheet("Sums").write_row(0, 0, ["Count", "Count"])
        sheet = book.add_worksheet("Places")
        sheet.write(0, 1, "All of them")
        for place, row in enumerate(csv.reader(io.StringIO(CLEAN))):
            sheet.write_row(place + 2, 1, row)
        sheet.merge_range(3, 2, 4, 2, "thai")
    assert_as_clean(load(TASK % "t.xlsx"))
    assert_as_clean(load(TASK % "{file: t.xlsx, name: places}"))


def test_a_workbooks_dates_times_and_numbers(load, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["day", "at", "size"])
        sheet.write_datetime(1, 0, date(2030, 2, 1), book.add_format({"num_format": "dd/mm/yyyy"}))
        sheet.write_datetime(1, 1, time(9, 30), book.add_format({"num_format": "h:mm AM/PM"}))
        sheet.write(1, 2, 4)
    [goal] = load("goals: {g: {table: t.xlsx, slots: {day: {type: date}, at: {type: time}, size: }}}").goals
    assert goal.table.rows[0] == {"day": "2030-02-01", "at": "09:30", "size": 4}
    assert goal.slots[2].values == ("4",)


def test_a_database_is_only_read(load, refusal, tmp_path):
    with closing(sqlite3.connect(tmp_path / "my #1.db")) as database, database:
        database.execute('create table "our places" (name, food, phone)')
        database.executemany('insert into "our places" values (:name, :food, :phone)', ROWS)
    before = (tmp_path / "my #1.db").read_bytes()
    assert_as_clean(load(TASK % "{url: 'sqlite:///my #1.db', name: our places}"))
    assert_as_clean(load(TASK % "'my #1.db'"))
    assert "our places" in refusal(TASK % "{file: 'my #1.db', name: 'x; drop table y'}").fix
    assert (tmp_path / "my #1.db").read_bytes() == before
    assert_as_clean(load(TASK % "'50%25?.db3'", **{"50%25?.db3": before}))


def test_a_formulas_rounding_error_does_not_put_a_row_over_the_limit(load):
    task = load(
        "goals: {g: {table: t.csv, slots: {price: {type: number}}}}", t_csv="price\n24.000000000000004\n"
    )
    assert task.goals[0].table.cells["price"].values == (24,)


def test_a_missing_database_is_not_created(refusal, tmp_path):
    assert "no such file" in refusal(TASK % "{url: 'sqlite:///gone.db', name: t}").cause
    assert not (tmp_path / "gone.db").exists()


def test_an_error_does_not_show_a_databases_password(refusal):
    assert "hunter2" not in str(
        refusal(TASK % "{url: 'nosuchdriver://me:hunter2@/db?password=hunter2', name: t}")
    )


@pytest.mark.parametrize(
    ("name", "content", "place", "cause"),
    [
        ("t.csv", CLEAN + "Salt, Pepper,greek,1\n", "t.csv:5:", "more cells"),
        ("t.csv", CLEAN + '"Salt,greek,1\nA,b,c\n', "t.csv:5:", "cannot be read"),
        ("t.csv", CLEAN.replace("phone", "food"), "t.csv:1:", "two columns"),
        ("t.csv", CLEAN.encode("cp1252"), "t.csv:2:", "UTF-8"),
        ("t.csv", "name,food,phone\n", "task.yaml:3:", "no rows"),
        ("t.csv", "", "task.yaml:3:", "empty"),
        ("t.json", '[\n{"a": 1},\n]', "t.json:2:", "JSON"),
        ("t.json", "[" * 100_000, "t.json:1:", "nested"),
        ("t.jsonl", '{"a": 1}\n{"a": 2}\n[3]', "t.jsonl:3:", "not an object"),
        ("t.xlsx", "not a workbook", "task.yaml:3:", "workbook"),
        ("t.db", "", "task.yaml:3:", "no tables"),
        ("t.db", "not a database at all", "task.yaml:3:", "database"),
    ],
    ids=lambda part: repr(part)[-20:],
)
def test_a_broken_table_is_reported_with_its_place(refusal, name, content, place, cause):
    error = refusal(TASK % name, **{name.replace(".", "_"): content})
    assert place in str(error)
    assert cause in error.cause


def one_column(slot, cells):
    text = "n;x\n" + "".join(f"{place};{cell}\n" for place, cell in enumerate(cells))
    return f"goals: {{g: {{table: t.csv, slots: {{x: {{{slot}}}}}}}}}", text


@pytest.mark.parametrize(
    ("slot", "cells", "values"),
    [
        ("", ["Thai", "thai", "thai", "", "N/A", "any"], ["thai", "thai", "thai", None, None, None]),
        ("", ["None", "NA"], ["None", "NA"]),
        ("values: [Thai]", ["thai", "greek"], ["Thai", None]),
        ("synonyms: {centre: [center], gone: [lost]}", ["center", "centre"], ["centre", "centre"]),
        ("type: date", ["01/02/2030", "25/02/2030"], ["2030-02-01", "2030-02-25"]),
        ("type: date", ["01/02/30", "2/25/30"], ["2030-01-02", "2030-02-25"]),
        ("type: date", ["1.2.2030", "1 Feb 2030", "Feb 1st, 2030", "2030-02-01 09:00"], ["2030-02-01"] * 4),
        ("type: time", ["9:05", "9.05 pm", "12am", "09:05:00"], ["09:05", "21:05", "00:00", "09:05"]),
        ("type: time", ["24:08"], ["00:08"]),
        ("type: time, match: at_least", ["24:08"], ["23:59"]),
        ("type: time, match: at_most", ["24:08", "23:00"], [None, "23:00"]),
        ("type: number", ["£1,234.50", "£23.60", "-4", "n/a"], [1234.5, 23.6, -4, None]),
        ("type: number", ["1.234", "12,5 €", "1 000"], [1234, 12.5, 1000]),
        ("type: number", ["1 pound", "23.60 pounds"], [1, 23.6]),
        ("type: number", ["£ -", "£ 2.00", "POA"], [0, 2, None]),
        ("type: yesno", ["✓", "✔\ufe0f", "✗"], [True, True, False]),
        ("type: yesno", ["Yes", "FALSE", "1", "?"], [True, False, True, None]),
        ("type: digits", ["007", "01632 960001"], ["007", "01632960001"]),
    ],
)
def test_cells_are_read_as_the_slots_values(load, slot, cells, values):
    task, table = one_column(slot, cells)
    assert read(load(task, t_csv=table).goals[0], "x") == values


@pytest.mark.parametrize(
    ("kind", "cells", "cause"),
    [
        ("date", ["01/01/2030", "01/02/2030"], "2030-02-01 or 2030-01-02"),
        ("date", ["25/01/2030", "01/25/2030"], "01/25/2030"),
        ("date", ["2030-01-01", "March 2030"], "March 2030"),
        ("number", ["5", "1.234"], "1.234 or 1234"),
        ("number", ["5", "10-20"], "10-20"),
        ("number", ["5", "3k"], "3k"),
        ("number", ["5 kg", "500 g"], "500 g"),
        ("time", ["9:00", "soon"], "soon"),
    ],
)
def test_a_cell_that_is_unreadable_or_ambiguous_is_never_guessed(refusal, kind, cells, cause):
    task, table = one_column(f"type: {kind}", cells)
    error = refusal(task, t_csv=table)
    assert (error.file.name, error.line) == ("t.csv", 3)
    assert cause in error.cause


def tabbed(column, keys, cells):
    task = f"goals: {{g: {{table: t.tsv, slots: {{{column}: {{{keys}}}}}}}}}"
    return task, f"name\t{column}\n" + "".join(f"Ash\t{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    ("column", "kind", "cells", "values", "in_0_4"),
    [
        ("x", "date", ["Fri 25/01/2030", "Fri 01/02/2030"], ["2030-01-25", "2030-02-01"], "2030-01-02"),
        ("x", "date", ["25/01/2030", "01/02/30 Friday"], ["2030-01-25", "2030-02-01"], "2030-01-02"),
        ("x", "date", ["Fri 01/02/2030 9:30"], ["2030-02-01"], "2030-01-02"),
        ("x", "date", ["Wed 01/02/2030"], ["2030-01-02"], "2030-01-02"),
        ("x", "time", ["2030-01-31 12:15 AM", "2030-01-31 7:30:00 p.m."], ["00:15", "19:30"], "07:30"),
        ("x", "time", ["2030-01-31 19:30 PM", "2030-01-31T09:30 GMT"], ["19:30", "09:30"], "09:30"),
        ("x", "time", ["25/01/2030 09:30", "Fri 1 Feb 2030, 7:30pm"], ["09:30", "19:30"], None),
        ("hours", "number", ["1", "45 min"], [1, 0.75], 45),
        ("price_gbp", "number", ["1.20", "80p"], [1.2, 0.8], 80),
        ("kilos", "number", ["5", "7 kg"], [5, 7], 7),
        ("price", "number", ["5", "£7"], [5, 7], 7),
        ("price", "number", ["Free", "80p"], [0, 80], 80),
        ("sleeps", "number", ["2", "4 people"], [2, 4], 4),
        ("price", "number", ["1.459 €", "1.4500 €"], [1.459, 1.45], 1.45),
        ("weight", "number", ["1.250", "2.125"], [1.25, 2.125], 2.125),
        ("size", "number", ["45 m²", "60m2"], [45, 60], None),
        ("length", "number", ["7.5 m", "12m"], [7.5, 12], None),
        ("entryfee", "number", ["3", "Free"], [3, 0], None),
        ("x", "number", ["30 min", "45", "60 min"], [30, 45, 60], 60),
        ("diesel", "number", ["€1.659", "€1.729"], [1.659, 1.729], 1.729),
        ("current_stock", "number", ["3", "Sold out"], [3, 0], None),
    ],
)
def test_a_cell_is_read_with_its_weekday_its_half_of_the_day_and_its_unit(
    load, column, kind, cells, values, in_0_4
):
    task, table = tabbed(column, f"type: {kind}", cells)
    assert read(load(task, t_tsv=table).goals[0], column) == values
    if in_0_4:
        with reading_as(Edition.V0_4):
            assert read(load(task).goals[0], column)[-1] == in_0_4


@pytest.mark.parametrize(
    ("kind", "cells", "cause"),
    [
        ("number", ["1.20", "80p"], "'80p' has a unit and '1.20' has none"),
        ("number", ["1", "45 min"], "'45 min' has a unit and '1' has none"),
        ("number", ["950 €", "1.200 €"], "1.2 or 1200"),
        ("number", ["950", "1.200"], "1.2 or 1200"),
        ("number", ["7.5 m"], "metres, minutes or millions"),
        ("number", ["45 m²", "60 m³"], "another unit"),
        ("date", ["Fri 25/01/2030", "Fri 01/25/2030"], "01/25/2030"),
        ("time", ["2030-01-31 7:30-9:00 pm"], "7:30-9:00 pm"),
        ("time", ["Hall 2 9:30"], "Hall 2"),
    ],
)
def test_a_cell_whose_unit_or_order_is_in_doubt_is_refused(refusal, kind, cells, cause):
    task, table = tabbed("x", f"type: {kind}", cells)
    assert cause in refusal(task, t_tsv=table).cause


@pytest.fixture
def drafted(tmp_path):
    """The goal that is drafted from a table, once it is loaded."""

    def draft(table):
        (tmp_path / "t.csv").write_text(table)
        write_task(draft_task(str(tmp_path / "t.csv"), tmp_path / "t.yaml"), tmp_path / "t.yaml")
        return load_task(tmp_path / "t.yaml").goals[0]

    return draft


def test_a_timestamp_in_any_order_is_drafted_as_a_day_and_a_time_and_shown_whole(drafted):
    goal = drafted("name,start\nAsh,1/2/30 9:30\nElm,26/1/30 7:30 PM\n")
    assert (read(goal, "day"), read(goal, "time")) == (["2030-02-01", "2030-01-26"], ["09:30", "19:30"])
    assert goal.table.rows[0]["start"] == "1/2/30 9:30"


def test_a_header_under_a_title_may_name_its_columns_by_size(drafted):
    goal = drafted("Pizza menu,Spring,\nPizza,10 inch,12 inch\nMargherita,8,10\nPepperoni,9,11\n")
    assert goal.table.columns == ("Pizza", "10 inch", "12 inch")


def test_a_draft_goes_by_whole_words_and_keeps_columns_with_like_names(drafted):
    rows = "".join(f"{name},{n}.5,{n}.5,{n}.5,{n}.5\n" for n, name in enumerate(NAMES))
    goal = drafted("name,hourly rate,square feet,Price (£),Price (€)\n" + rows)
    assert [(slot.label, slot.match) for slot in goal.slots] == [
        ("hourly rate", "at_most"),
        ("square feet", "at_least"),
        ("price (£)", "at_most"),
        ("price (€)", "at_most"),
    ]


@pytest.mark.parametrize(
    "table",
    [
        "name,food,area,\nMöhre,thai,north,open\nHeron,greek,south,open\nLadle,thai,south,shut",
        "name,food,area,\nMöhre,thai,north,\nHeron,greek,south,open\nLadle,thai,south,shut",
        "name,price,\nMöhre,10,old\nHeron,20,new\nLadle,30,shut",
        "name,size,\nMöhre,small,new\nHeron,large,\nLadle,medium,",
        "Our list,March 2030\nname,size,notes\nMöhre,small,\nHeron,large,\nLadle,small,",
        "Our list,March 2030,\nname,size,notes\nMöhre,small,\nHeron,large,\nLadle,small,",
        "Covers,by year\nname,2029,2030\nMöhre,1,2\nHeron,3,4\nLadle,5,6",
        "name,food\nMöhre,thai\n\nname,food,phone\nHeron,thai,010\nLadle,greek,011",
    ],
)
def test_a_draft_finds_a_header_that_is_not_as_wide_as_its_rows(drafted, table):
    assert [row["name"] for row in drafted(table).table.rows] == NAMES


@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_narrower_table_above_the_header_is_read_too(load, gap):
    table = f"Food,Name\ngreek,Ladle\n{gap}{CLEAN.partition('Ladle')[0]}"
    assert list(load(TASK % "t.csv", t_csv=table).goals[0].table.rows) == [ROWS[2], *ROWS[:2]]


@pytest.mark.parametrize(
    ("above", "doubted"),
    [("Mill,thai,011\n", True), ("Extra,Cost\nBread,2\n\n", True), ("Our places,2030\nBy:,Ines\n", False)],
)
def test_what_may_be_rows_above_the_header_is_named_in_a_warning(names, above, doubted):
    found, warned = names(above + CLEAN)
    assert (found, "t.csv:1: " in warned and "above the header" in warned) == (NAMES, doubted)


SEATED = "name,food,phone,seats\nMöhre,1,1,2\nHeron,2,2,4\n%s\nLadle,4,4,9\n"


@pytest.mark.parametrize(
    ("line", "stays", "doubted"),
    [
        ("Subtotal,3,3,6", False, False),
        ("North subtotal,all,all,6", False, False),
        ("Total,3,3,6", False, False),
        ("Total,,all,6", False, True),
        ("---,---,---,---", False, False),
        ("NAME,Food,Phone,Seats", False, False),
        ("Total,7,7,7", True, False),
        ("Total (A40),7,7,7", True, False),
        ("Total,7,7,6", True, True),
        ("Total,thai,none,6", True, True),
        ("Name,thai,1,1", True, False),
    ],
)
def test_a_full_line_among_the_rows_is_told_from_a_row(names, line, stays, doubted):
    found, warned = names(SEATED % line)
    assert (found, bool(warned)) == ([*NAMES[:2], *line.split(",")[:stays], "Ladle"], doubted)
    with reading_as(Edition.V0_4):
        assert len(names(SEATED % line)[0]) == 4


def test_a_row_named_total_counts_towards_the_total_under_it(names):
    table = SEATED % "Total Eclipse,7,7,7\nNorth Total,,,13"
    assert names(table) == (["Möhre", "Heron", "Total Eclipse", "Ladle"], "")


def test_a_last_row_that_is_left_out_as_a_sum_though_it_is_like_the_others_gets_a_warning(load, caplog):
    table = "day,time,spaces\nMon,09:00,6\n,10:00,6\nTue,09:00,6\n,10:00,18\n"
    load("goals: {g: {table: t.csv, slots: {time: {type: time}}}}", t_csv=table)
    assert "t.csv:5: '10:00' is left out as a sum" in caplog.text


def test_a_row_with_total_in_its_name_is_not_left_out_in_silence(load, caplog):
    table = "name,price,minutes\nYoga,10,30\nSpin,15,30\nTotal Body,25,60\nPilates,12,45\n"
    load("goals: {g: {table: t.csv, slots: [name]}}", t_csv=table)
    assert "t.csv:4: 'Total Body' is left out" in caplog.text


def test_nested_cells_are_details_only(load):
    rows = json.dumps([{"price": {"single": "50"}}])
    [goal] = load("goals: {g: {table: t.json, slots: {price: {type: number}}}}", t_json=rows).goals
    assert goal.slots[0].column is None
    assert goal.table.rows[0] == {"price": {"single": "50"}}


def test_an_export_that_guards_its_zeros_guards_its_empty_cells_too(load):
    table = load(TASK % "t.csv", t_csv='name,food,phone\nAsh,thai,="007"\nElm,thai,=""\n').goals[0].table
    assert [row["phone"] for row in table.rows] == ["007", None]


CELLS = st.text("ab,;\"'{}<>=|é", min_size=1, max_size=6).filter(lambda text: text not in ('=""', '"', "''"))


@settings(suppress_health_check=list(HealthCheck))
@given(cells=st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5), separator=st.sampled_from(",;\t"))
def test_any_text_in_a_cell_stays_as_it_is(load, cells, separator):
    saved = io.StringIO()
    rows = [(name, "thai", phone) for name, phone in cells]
    csv.writer(saved, delimiter=separator).writerows([("name", "food", "phone"), *rows])
    table = load(TASK % "t.csv", t_csv=saved.getvalue()).goals[0].table
    assert [(row["name"], row["phone"]) for row in table.rows] == cells


def test_the_real_tables_load_with_no_code(corpora, tmp_path, monkeypatch, request):
    monkeypatch.syspath_prepend(request.config.rootpath / "benchmarks")
    from real_tasks import real_tasks

    goals = {name: load_task(path).goals[0] for name, path in real_tasks(tmp_path).items()}
    assert {name: len(goal.table.rows) for name, goal in goals.items()} == {
        "camrest": 110,
        "hotels": 33,
        "trains": 2828,
    }
    assert [len(slot.values) for slot in goals["camrest"].slots] == [23, 5, 3]
    assert set(goals["hotels"].table.cells["parking"].values) == {True, False}
    assert list(goals["trains"].table.rows) == json.loads((corpora / "multiwoz/train_db.json").read_text())
