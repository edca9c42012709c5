import datetime
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest

from benchmark.data import limits
from benchmark.data.files.reader import read_frame
from benchmark.errors import BenchError

PLAIN = "city,size,price\nZürich,54.5,1250\nBern,,-980\nBern,7.25,\n"
EXPECTED = {
    "city": ["Zürich", "Bern", "Bern"],
    "size": [54.5, None, 7.25],
    "price": [1250, -980, None],
}
HEADER = PLAIN.splitlines()[0]


def values(frame):
    return {name: [None if pd.isna(v) else v for v in frame[name]] for name in frame}


@pytest.fixture
def read(tmp_path):
    def read_content(content, name="flats.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_frame(path, **options)

    return read_content


SAME_TABLE = {
    "plain": PLAIN,
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "windows": PLAIN.replace("\n", "\r\n"),
    "tabs": PLAIN.replace(",", "\t"),
    "minus sign and combining accent": PLAIN.replace("-", "\u2212").replace("ü", "u\u0308"),
    "row of dashes": PLAIN.replace("Zürich", ",-,-\nZürich"),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ",").replace("1250", "1.250"),
    "thousands": PLAIN.replace("1250", '"1,250"'),
    "currency": PLAIN.replace("1250", '"$1,250.00"').replace("-980", "($980.00)"),
    "one unit": PLAIN.replace("54.5", "54.5 m²").replace("7.25", "7.25 m²"),
    "padding": PLAIN.replace(",", " , "),
    "title": "Flats, 2024\n\n" + PLAIN,
    "preamble": "Author,Ann,Lee\nYear,2024\n\n" + PLAIN,
    "exponent beside a gap": PLAIN.replace("54.5", "0.0545e3").replace("Bern,,", "Bern,-,"),
    "capital unit": PLAIN.replace("54.5", "54.5L").replace("7.25", "7.25L"),
    "title in a cell": "Flats,,\n,,\n" + PLAIN,
    "empty rows and columns": "".join(f",{line},,\n,,,,,\n" for line in PLAIN.splitlines()),
    "index": ",city,size,price\n0,Zürich,54.5,1250\n1,Bern,,-980\n2,Bern,7.25,\n",
    "saved twice": "Unnamed: 0,city,size,price\n0,Zürich,54.5,1250\n1,Bern,,-980\n2,Bern,7.25,",
    "missing marks": "city,size,price\nZürich,54.5,1250\nBern,?,-980\nBern,7.25,NA\n",
    "dashes": "city,size,price\nZürich,54.5,1250\nBern,-,-980\nBern,7.25,n.a.\n",
    "no last delimiter": PLAIN.replace("7.25,", "7.25"),
    "total and source": PLAIN + "Total,61.75,270\nAverage,30.875,135\n\nSource: a survey\n",
    "repeated header": PLAIN.replace("Bern,,", HEADER + "\nBern,,"),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_each_way_of_saving_gives_the_same_table(read, form):
    assert values(read(SAME_TABLE[form])) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x;y\n1.234;1\n2.500;2\n", r"'x' has '1.234' \(line 2\).*decimals or thousands"),
        ('x,y\n"1,234",1\n12,2\n', r"'x' has '1,234' \(line 2\)"),
        ("x;y\n1.5;1\n2,5;2\n", r"'x' mixes decimal points, as in '1.5'.*'2,5'"),
        ("x,y\n1,1\nten,2\n3,3\n", r"'x' holds numbers, but also 'ten' \(line 3\)"),
        ("x,y\n1,1\n2 kg,2\n3,3\n", r"'x' has '2 kg' \(line 3\) beside '1'"),
        ("x,y\n1 kg,1\n500 g,2\n3 kg,3\n", r"'500 g'.*one unit"),
        ("x,y\n1.5M,1\n900K,2\n2M,3\n", "'900K'.*one unit"),
        ("x,y\nkg,cm\n1,2\n3,4\n", r"also 'kg' \(line 2\)"),
        ("x,y\n1,2\n3,4\n\nu,v\n5,6\n7,8\n", r"also 'u' \(line 5\)"),
        ("x,y\n1,2\n3,5,4\n5,6\n7,8\n8,9\n", r"Column 3 has no name.*line 3"),
        ("x,y\n" + "1,2\n" * 300 + "3,5,4\n", r"stray delimiter.*line 302"),
        ('x,y\n1,"2\n3,4\n', "quotation mark"),
        ("a,1.5,2\nb,2.5,3\na,1,4\n", "first full row holds values"),
        ("1,2\n3,4\n5,6\n", "first full row holds values"),
        ("x,x,y\n1,2,3\n", "Two columns are named 'x'"),
        ("x y\n1 2\n", "no columns separated"),
        ("x,y\n", "no table"),
        ("", "empty"),
        (PLAIN.encode("cp1252"), "not UTF-8 text"),
        ("x,y\n1\0,2\n", "NUL bytes"),
    ],
)
def test_an_unclear_file_is_refused_with_its_name_and_the_cause(read, content, message):
    with pytest.raises(BenchError, match=rf"flats\.csv: .*{message}"):
        read(content)


@pytest.mark.parametrize("name", ["t.parquet", "t.xlsx", "t.xls"])
def test_a_file_that_is_not_what_its_suffix_says_is_refused(read, name):
    with pytest.raises(BenchError, match=name):
        read(PLAIN, name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BenchError, match=r"gone\.csv.*No such file"):
        read_frame(tmp_path / "gone.csv")


@pytest.mark.parametrize(
    "cells",
    [
        ["None", "Brick", "-"],
        ["1st", "2nd", "4th"],
        ["01234", "90210", "01234"],
        ["3A", "3B", "4A"],
    ],
)
def test_labels_that_resemble_numbers_or_gaps_stay_labels(read, cells):
    assert list(read("x,y\n" + "".join(f"{cell},1\n" for cell in cells))["x"]) == cells


def test_points_in_a_comma_separated_file_are_decimal(read):
    assert list(read("x,y\n1.234,1\n2.500,2\n")["x"]) == [1.234, 2.5]


def test_doubles_are_read_exactly(read):
    frame = pd.DataFrame(np.random.default_rng(0).lognormal(0, 30, (50, 3)))
    np.testing.assert_array_equal(read(frame.to_csv(index=False)), frame)


def test_a_wide_file_keeps_each_column_in_its_place(read):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(7, 300))).mask(rng.random((7, 300)) < 0.1).add_prefix("x")
    frame.insert(100, "kind", list("abcabca"))
    frame.insert(200, "price", np.arange(7.0))
    written = frame.assign(price=[f"${price}" for price in frame["price"]])
    assert list(values(read(written.to_csv(index=False))).items()) == list(values(frame).items())


def test_last_rows_that_resemble_a_footer_are_data(read):
    assert list(read("grade,y\nGood,9\nPoor,1\nAverage,6\n")["grade"])[-1] == "Average"
    assert values(read("soil,y\nclay,1\nsand,2\nclay,\nsand,\n"))["y"] == [1, 2, None, None]


def test_columns_read_as_text_may_mix_numbers_and_words(read):
    assert list(read("x,y\n1,1\n2,2\n3+,3\n", as_text=["x"])["x"]) == ["1", "2", "3+"]


def test_a_workbook_with_a_cover_sheet_a_title_and_numbers_stored_as_text(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = "Read me"
    sheet = workbook.create_sheet("Flats")
    sheet.append([None, "Flats in 2024"])
    sheet.append([])
    sheet.append([None, *EXPECTED])
    for row in zip(*EXPECTED.values(), strict=True):
        sheet.append([None, *row])
    sheet["C4"] = "54.5"
    workbook.save(tmp_path / "t.xlsx")
    frame = read_frame(tmp_path / "t.xlsx")
    assert values(frame) == EXPECTED
    assert frame.attrs["skipped"] == ("row 1", "sheet 'Sheet'")


def test_parquet_keeps_its_categories_and_loses_its_index(tmp_path):
    columns = {
        "floor": pd.Categorical([1, 2]),
        "day": [datetime.date(2024, 1, 1)] * 2,
        "cost": [Decimal("1.25"), None],
        "text": ["1.5", "?"],
    }
    pd.DataFrame(columns, index=[7, 3]).to_parquet(tmp_path / "t.parquet")
    frame = read_frame(tmp_path / "t.parquet")
    assert list(frame) == list(columns)
    assert frame["floor"].dtype == "category"
    assert values(frame)["text"] == [1.5, None]


@pytest.mark.parametrize("writer", ["csv", "parquet", "excel"])
def test_too_many_rows_are_refused(tmp_path, monkeypatch, writer):
    monkeypatch.setitem(limits.LIMITS, "rows", 5)
    path = tmp_path / f"t.{writer.replace('excel', 'xlsx')}"
    getattr(pd.DataFrame({"x": range(6), "y": range(6)}), f"to_{writer}")(path, index=False)
    with pytest.raises(BenchError, match="6 rows are over the limit of 5"):
        read_frame(path)


def test_full_width_digits_are_numbers_and_other_scripts_are_named(read):
    assert values(read("a,b\n\uff16\uff12,1\n7,2\n"))["a"] == [62, 7]
    with pytest.raises(BenchError, match="Column 'a'"):
        read("a,b\n\u0666,1\n7,2\n8,3\n")
