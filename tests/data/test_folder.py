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
        ("ignore: [quality, alcohol]", r"last column, 'grape', which is not numeric"),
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
