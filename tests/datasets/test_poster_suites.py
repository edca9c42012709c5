import hashlib
import io
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from benchmark import BenchError
from benchmark.data.remote.downloads import Remote
from benchmark.data.suites import fetch_suite, load_suite
from benchmark.datasets import enzymes, qm9


def write_omniglot(folder):
    """Forty characters of four drawings each: a bar in a place of the character's own."""
    for half, name in enumerate(["images_background", "images_evaluation"]):
        with ZipFile(folder / f"{name}.zip", "w") as archive:
            for character, drawing in np.ndindex(20, 4):
                page = np.ones((105, 105), bool)
                page[5 * character :][:5, 50 * half + drawing :][:, :40] = False
                Image.fromarray(page).save(png := io.BytesIO(), "png")
                archive.writestr(f"{name}/A/character{character}/{drawing}.png", png.getvalue())


def write_enzymes(folder):
    """Ninety-six graphs of two nodes, whose attributes tell their class."""
    labels = np.arange(96) // 16 + 1
    files = {
        "A": np.c_[np.arange(192), np.arange(192) ^ 1] + 1,
        "graph_indicator": np.arange(192) // 2 + 1,
        "graph_labels": labels,
        "node_labels": np.arange(192) % 3 + 1,
        "node_attributes": np.tile(np.eye(6)[labels.repeat(2) - 1], 3),
    }
    with ZipFile(folder / "ENZYMES.zip", "w") as archive:
        for name, values in files.items():
            np.savetxt(text := io.StringIO(), values, "%d", ", ")
            archive.writestr(f"ENZYMES/ENZYMES_{name}.txt", text.getvalue())


def write_qm9(folder):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(200, 12)), columns=list(qm9.PROPERTIES))
    frame["Elements"] = "['H','F']"
    frame["XYZ_Ang"] = [f"[[0.0,0.0,0.0],[{0.8 + i / 1000},0.0,-0.0004]]" for i in range(200)]
    frame.to_csv(folder / "part.csv")


def remote(path):
    return Remote(
        f"http://127.0.0.1:1/{path.name}", f"sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}"
    )


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A folder served on this machine, in place of the makers' servers."""
    folder = tmp_path / "served"
    folder.mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("FEWBENCH_MIRROR", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    yield folder
    server.shutdown()
    server.server_close()


def test_a_download_is_checked_and_then_cached(mirror, monkeypatch):
    with pytest.raises(BenchError, match=r"Cannot download .*--data-dir"):
        load_suite("enzymes")
    write_enzymes(mirror)
    with pytest.raises(BenchError, match="checksum"):
        load_suite("enzymes")
    monkeypatch.setattr(enzymes, "ARCHIVE", remote(mirror / "ENZYMES.zip"))
    load_suite("enzymes")
    (mirror / "ENZYMES.zip").unlink()
    suite = load_suite("enzymes")
    held_out = set()
    for split in range(15):
        train, validation, test = (
            set(side[0].X[:, -18:-12].argmax(1)) for side in suite.sides(split, None)
        )
        assert train == validation == set(range(6)) - test
        held_out.add(frozenset(test))
    assert len(held_out) == 15


def test_qm9_holds_out_properties_with_their_near_copies_and_molecules(
    mirror, monkeypatch, tmp_path
):
    write_qm9(mirror)
    monkeypatch.setattr(qm9, "PARTS", [remote(mirror / "part.csv")])
    fetch_suite("qm9", tmp_path)
    suite, tested = load_suite("qm9", data_dir=tmp_path), []
    for split in range(7):
        sides = suite.sides(split, None)
        names = [{task.name.split()[0] for task in side} for side in sides]
        for group in ({"u0", "u298", "h298", "g298"}, {"homo", "lumo", "gap"}):
            assert any(group <= side for side in names)
        assert sum(map(len, names)) == 12
        assert sorted(np.concatenate([side[0].X[:, 5] for side in sides])) == list(range(800, 1000))
        tested += names[2]
    assert sorted(tested) == sorted(qm9.PROPERTIES.values())


@pytest.mark.parametrize(
    ("suite", "file"),
    [("omniglot", "images_background.zip"), ("enzymes", "ENZYMES.zip"), ("qm9", "qm9.parquet")],
)
def test_a_missing_or_broken_file_is_named(suite, file, tmp_path):
    with pytest.raises(BenchError, match=f"{file} is missing"):
        load_suite(suite, data_dir=tmp_path)
    (tmp_path / suite).mkdir()
    (tmp_path / suite / file).write_text("<html>Not found</html>")
    with pytest.raises(BenchError, match=f"{file} is broken"):
        load_suite(suite, data_dir=tmp_path)


@pytest.mark.parametrize(
    ("suite", "write"), [("omniglot", write_omniglot), ("enzymes", write_enzymes)]
)
def test_classes_unseen_in_training_are_learned_from_one_shot(bench, suite, write):
    (bench.folder / suite).mkdir()
    write(bench.folder / suite)
    bench.env["XDG_CACHE_HOME"] = str(bench.folder)
    flags = ["--suite", suite, "--data-dir", ".", "--ways", "2", "--shots", "1", "--splits", "1"]
    bench.run("r2d2[steps=2,width=16],maml[steps=1,width=4],majority", *flags)
    scores = bench.scores().groupby(["method", "metric"])["value"].mean()
    assert scores["r2d2[steps=2,width=16]", "accuracy"] > 0.85
    assert scores["majority", "accuracy"] == 0.5
    assert ("maml[steps=1,width=4]", "accuracy_step_0") in scores


def test_sine_records_every_step_and_shift_and_draws_the_fits(bench):
    flags = ["--suite", "sine", "--splits", "1", "--shots", "10", "--episodes", "20"]
    bench.run("maml[steps=20,validation_tasks=2],zero", *flags)
    scores = bench.scores().pivot_table("value", "metric", "method")
    maml = scores.drop(columns="zero").squeeze()
    assert maml["mse_step_0"] > maml["mse_step_1"] > maml["mse_step_9"] > maml["mse"]
    assert scores.loc["mse_amplitude_12", "zero"] == pytest.approx(72, rel=0.05)
    bench("report", "--out", "out")
    drawn = {file.stem for file in bench.folder.glob("out/report/figures/*.png")}
    assert drawn >= {"waves-10", "steps-10", "spread-10"}


def test_mgp_learns_that_all_waves_share_two_features(bench):
    bench.run(
        "mgp[steps=700]", "--suite", "sine", "--splits", "1", "--shots", "5", "--episodes", "200"
    )
    # A kernel that only interpolates between the five points scores about 1.
    assert bench.scores().query("metric == 'mse'")["value"].mean() < 0.6
