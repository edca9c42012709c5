import numpy as np
import pandas as pd
import pytest

from benchmark.data.suites import load_suite
from benchmark.errors import BenchError

WINE = pd.DataFrame(
    {
        "id": [11, 12, 13, 14],
        "cellar": [1, 2, 1, 2],
        "grape": ["a", "b", "b", "b"],
        "alcohol": [11.5, 12.0, 13.25, 9.0],
        "quality": [5, 6, 8, 4],
    }
)


@pytest.fixture
def folder(tmp_path):
    WINE.to_csv(tmp_path / "red.csv")
    WINE.to_parquet(tmp_path / "white.parquet")
    return tmp_path


def test_every_format_gives_the_same_table_and_other_files_are_skipped(folder):
    WINE.to_excel(folder / "rose.xlsx", index=False)
    WINE.to_csv(folder / "port.TSV", sep="\t", index=False)
    for name in ("manifest.json", "README.txt", "~$rose.xlsx", "._red.csv", ".~lock.red.csv#"):
        (folder / name).write_text("not a table")
    suite = load_suite(str(folder))
    assert [table.name for table in suite.tables] == ["port", "red", "rose", "white"]
    assert len({table.digest for table in suite.tables}) == 1
    assert suite.notes[1] == (
        "red: 4 rows; target quality; numeric: cellar, alcohol; categories: grape (2); "
        "left out: id (identifier); skipped: an unnamed index column"
    )


def test_settings_apply_to_a_folder_and_to_one_of_its_files(folder):
    (folder / "suite.yaml").write_text(
        "categorical: [cellar]\n"
        "tables:\n"
        "  red: {target: alcohol, ignore: grape, family: wine}\n"
        "  white.parquet: {family: wine}\n"
    )
    red, white = load_suite(str(folder)).tables
    assert (red.target, red.features) == ("alcohol", ("cellar=1", "cellar=2", "quality"))
    assert (white.target, white.family, red.family) == ("quality", "wine", "wine")
    assert load_suite(str(folder / "red.csv")).tables[0].digest == red.digest


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("targt: x", r"suite\.yaml: Unknown key 'targt'.*'target'"),
        ("tables: {red: {famly: x}}", "Unknown key 'famly'.*'family'"),
        ("tables: {redd: {}}", "Unknown table 'redd'.*'red'"),
        ("tables: {red: quality}", "Expected keys with values at tables.red"),
        ("target: Quality", r"red\.csv: Unknown target column 'Quality'.*'quality'"),
        ("ignore: [grapes]", "Unknown column 'grapes'.*'grape'"),
        ("tables: {white: {categorical: [celar]}}", r"white\.parquet: Unknown column 'celar'"),
        (
            "ignore: [quality, alcohol]",
            r"last column, 'grape', which is not numeric.*`class: COLUMN`",
        ),
        ("clas: grape", "Unknown key 'clas'.*'class'"),
        ("class: grapes", r"red\.csv: Unknown class column 'grapes'.*'grape'"),
        ("class: [grape, cellar]", r"suite\.yaml: .*string at class"),
        ("class: alcohol", r"red\.csv: .*'alcohol' has 4 different values.*too many"),
        ("{class: grape, target: quality}", r"suite\.yaml: Give `class: grape` or `target:`"),
        ("tables: {red: {target: [id, id]}}", "'id' is listed more than once at tables.red"),
        ("target: [quality, grape]", r"red\.csv: .*'grape' must hold numbers"),
        ("target: [quality, alcohl]", r"red\.csv: Unknown target column 'alcohl'"),
        ("target: [quality, alcohol]\nignore: [cellar, grape]", "No feature is left"),
        (
            "tables: {red: {class: grape}}",
            r"white\.parquet has the target 'quality', but red\.csv has the class 'grape'",
        ),
        (
            "tables: {white: {target: [quality, alcohol]}}",
            r"white\.parquet has the targets 'quality', 'alcohol', but red\.csv has the target",
        ),
        ("target: [", r"suite\.yaml: It cannot be read"),
    ],
)
def test_wrong_settings_are_refused(folder, settings, message):
    (folder / "suite.yaml").write_text(settings)
    with pytest.raises(BenchError, match=message):
        load_suite(str(folder))


def test_an_identifier_is_never_the_default_target(folder):
    WINE.iloc[:, ::-1].to_csv(folder / "red.csv", index=False)
    with pytest.raises(BenchError, match=r"red\.csv.*'id'.*identifier"):
        load_suite(str(folder))


@pytest.mark.parametrize(("name", "message"), [("red.xlsx", "both be"), ("old.xls", "Save it")])
def test_no_table_is_lost_in_silence(folder, name, message):
    (folder / name).touch()
    with pytest.raises(BenchError, match=message):
        load_suite(str(folder))


def load_one(folder, settings, rows):
    (folder / "suite.yaml").write_text(settings)
    (folder / "t.csv").write_text("\n".join(rows), encoding="utf-8")
    return load_suite(str(folder))


def test_several_targets_are_standardised_over_the_rows_that_have_them_all(tmp_path):
    rows = ["b,x=y,kind,a", "10,1,u,1", "30,2,v,5", ",3,w,9", "70,4,w,"]
    suite = load_one(tmp_path, "target: [a, b]", rows)
    assert (suite.kind, suite.tables[0].y.dtype) == ("multi-target", np.float32)
    np.testing.assert_allclose(suite.tables[0].y, [[-1, -1], [1, 1]])
    np.testing.assert_allclose(suite.tables[0].X, [[-1, 1, 0], [1, 0, 1]])
    assert suite.notes == (
        "t: 2 rows; targets a, b; numeric: x=y; categories: kind (2); skipped: 2 without a target",
    )


def test_a_list_of_one_target_is_that_target(folder):
    plain = load_suite(str(folder)).tables[0]
    (folder / "suite.yaml").write_text("target: [quality]")
    suite = load_suite(str(folder))
    assert (suite.kind, suite.tables[0].digest) == ("table", plain.digest)


def test_class_labels_are_read_as_category_levels_are(tmp_path):
    rows = ["drink,x", "tea,1", "tea ,2", "caf\u00e9,3", "cafe\u0301,4", "NA,5", " tea,6"]
    suite = load_one(tmp_path, "class: drink", rows)
    (table,) = suite.tables
    assert (suite.kind, table.ways, table.y.dtype) == ("classification", 2, np.int64)
    assert table.y.tolist() == [1, 1, 0, 0, 1]
    assert suite.notes[0].startswith("t: 5 rows; class drink: caf\u00e9 (2), tea (3); numeric: x;")


def test_a_tables_class_replaces_the_suites_target_and_may_be_numbers(folder):
    (folder / "suite.yaml").write_text(
        "target: quality\ntables: {red: {class: cellar, family: wine}, white: {class: cellar}}"
    )
    red, white = load_suite(str(folder)).tables
    assert (red.class_names, white.class_names, red.family) == (("1", "2"), ("1", "2"), "wine")
    assert red.digest == white.digest
    assert "quality" in red.features


@pytest.mark.parametrize(
    ("settings", "rows", "message"),
    [
        ("class: a", ["u,1,1", "u,2,2"], "class column 'a' holds only 'u'"),
        ("class: a", [",1,1", ",2,2"], "class column 'a' holds no values"),
        ("class: a", [f"c{i % 101},{i},1" for i in range(303)], "'a' has 101 different values"),
        ("target: [a, b]", ["1,,1", ",2,2", "3,3,3"], "Fewer than two rows.*'a', 'b'"),
        ("target: [a, b]", ["1,5,1", "2,5,2", ",6,3"], "'b' is constant"),
    ],
)
def test_unusable_targets_are_named_with_their_file(tmp_path, settings, rows, message):
    with pytest.raises(BenchError, match=rf"t\.csv: .*{message}"):
        load_one(tmp_path, settings, ["a,b,x", *rows])
