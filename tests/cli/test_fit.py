import csv
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from typer import Typer
from typer.testing import CliRunner

from benchmark import BenchError
from benchmark.cli import fit as command

EXAMPLE = Path(__file__).parents[2] / "examples" / "bread.csv"


@pytest.fixture
def fit(tmp_path, monkeypatch):
    """Runs the command in this process, on a file `in.csv` that holds `text`."""
    monkeypatch.chdir(tmp_path)
    app = Typer()
    app.command()(command.fit)

    def run(text, *flags):
        Path("in.csv").write_text(text)
        return CliRunner().invoke(app, ["in.csv", "--target", "y", *flags], catch_exceptions=False)

    return run


def test_the_example_runs_without_the_heavy_libraries(bench):
    source = Path(shutil.copy(EXAMPLE, bench.folder))
    bench.env["PYTHONPROFILEIMPORTTIME"] = "1"
    result = bench("fit", source, "--target", "loaf_height_mm")
    imported = set(re.findall(r"\| +(\w+)\n", result.stderr))
    assert "torch" in imported and not {"lightning", "mlflow"} & imported
    assert "Leave-one-out" in result.stdout and "support nothing" not in result.stdout
    assert source.read_bytes() == EXAMPLE.read_bytes()
    assert (bench.folder / "bread-coefficients.png").read_bytes().startswith(b"\x89PNG")
    answers = pd.read_csv(bench.folder / "bread-predictions.csv")
    assert list(answers["batch"]) == ["B09", "B10", "B11"]
    value, low, high = answers.iloc[:, -3:].to_numpy().T
    assert ((low < value) & (value < high)).all()


def test_the_printed_equation_gives_the_written_prediction(fit):
    rows = "".join(f"{2_000_000 + i},{i % 3},{3 * i + i % 3 + 0.5}\n" for i in range(8))
    output = fit(f"t,k,y\n{rows}2000009,1,\n").stdout
    by_hand = eval(re.search(r"y = (.*)", output)[1], {"t": 2_000_009, "k": 1})
    assert by_hand == pytest.approx(pd.read_csv("in-predictions.csv")["y_predicted"][0], abs=0.1)


def test_it_says_when_the_rows_support_nothing(fit):
    output = fit("x,y\n1,5\n2,1\n3,6\n4,1\n5,5\n").stdout
    assert "support nothing better than the plain mean" in output
    assert "nothing to predict" in output and not Path("in-predictions.csv").exists()


def test_labels_come_back_as_text(fit):
    rows = "".join(f"00{i},=1+{i % 2},-{i},{i}\n" for i in range(1, 7))
    result = fit(f"id,@kind,$\\frac$,y\n{rows}007,=1+1,-7,\n")
    header, row = csv.reader(Path("in-predictions.csv").read_text().splitlines())
    assert (header[:4], row[:4]) == (
        ["row", "id", "'@kind", "$\\frac$"],
        ["7", "007", "'=1+1", "-7"],
    )
    assert "Left out 'id'" in result.stderr


@pytest.mark.parametrize(
    "text", ["x,y\n1,2\n3,2\n5,\n", "x,y\n1,2\n1,3\n1,\n", "id,y\n1,2\n2,3\n3,2\n4,\n"]
)
def test_rows_without_information_still_get_an_answer(fit, text):
    assert "support nothing better" in fit(text).stdout
    assert 2 <= pd.read_csv("in-predictions.csv")["y_predicted"][0] < 3


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("x,y\n1,2\n2,3\n3,\n", ["--out", "./in.csv"], "never overwritten"),
        ("x,y\n1,2\n2,3\n3,\n", ["--plot", "plot.txt"], "--plot takes a file"),
        ("x,y\n1,2\n2,3\n3,\n", ["--level", "90"], "between 0 and 1"),
        ("x,y\n1,2\n2,3\n3,\n", ["--ignore", "x"], "No column is left"),
        ("x,y\n1,2\n2,\n", [], "at least 2 rows"),
        ("x,Y1\n1,2\n2,3\n", [], "nearest is 'Y1'"),
        ("x,y\n1,red\n2,blue\n3,grey\n", [], "neither numbers nor classes"),
        ("x,y\n1,red\n2,red\n", [], "1 class"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(fit, text, flags, cause):
    with pytest.raises(BenchError, match=cause):
        fit(text, *flags)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("in.csv", text)]


def test_an_input_that_links_to_the_default_output_is_safe(fit):
    Path("in.csv").symlink_to("in-predictions.csv")
    with pytest.raises(BenchError, match="never overwritten"):
        fit("x,y\n1,2\n2,3\n3,\n")


def test_each_of_several_targets_is_predicted_where_it_is_blank(fit):
    rows = "".join(f"{i},{2 * i},{'low' if i < 5 else 'high'}\n" for i in range(10))
    output = fit(f"x,y,kind\n{rows}1.5,,low\n8.5,17,\n", "--target", "kind").stdout
    answers = pd.read_csv("in-predictions.csv", index_col="row")
    assert answers["y_predicted"].dropna().to_dict() == {11: pytest.approx(3, abs=0.3)}
    assert answers["kind_predicted"].dropna().to_dict() == {12: "high"}
    assert answers.loc[12, "kind_probability_high"] > 0.8
    assert "log odds of low = " in output and "support nothing" not in output


def test_a_numbered_target_can_be_declared_a_class(fit):
    fit("x,y\n1,07\n2,07\n8,3\n9,3\n0,\n", "--categorical", "y")
    assert pd.read_csv("in-predictions.csv", dtype=str)["y_predicted"][0] == "07"


def test_a_level_typed_in_two_ways_is_pointed_out(fit):
    assert "both 'Clay.' and 'clay'" in fit("soil,y\nclay,1\nClay.,2\nclay,3\nclay,4\n").stderr


def test_a_separator_row_moves_no_prediction(fit):
    known, blank = "id,x,y\n1,1.5,3.1\n2,2.5,5.2\n3,3.5,7.0\n4,4.5,9.1\n", "5,2.0,\n6,5.0,\n"
    fit(known + blank, "--out", "clean.csv")
    fit(known + "-,-,-\n" + blank)
    assert list(pd.read_csv("clean.csv")["id"]) == [5, 6]
    assert Path("in-predictions.csv").read_text() == Path("clean.csv").read_text()
