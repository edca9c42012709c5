import re
import shutil

import pandas as pd


def computed(bench, methods, *flags):
    return int(re.search(r"(\d+) cells to run", bench.run(methods, *flags).stderr)[1])


def test_only_new_or_damaged_cells_are_computed(bench):
    bench.plugin("median")
    assert computed(bench, "mean") == 3
    assert computed(bench, "mean,median") == 3
    before = bench.scores()
    moved = (bench.folder / "out").rename(bench.folder / "moved")
    plugins = shutil.copytree(bench.plugins, bench.folder / "elsewhere")
    (bench.plugins / "median.py").unlink()
    flags = ["--out", moved, "--plugins", plugins]
    assert computed(bench, "MEDIAN,mean", *flags) == 0
    cell = next((moved / "cells").iterdir())
    cell.write_bytes(cell.read_bytes()[:-5])
    assert computed(bench, "mean,median", *flags) == 1
    pd.testing.assert_frame_equal(bench.scores(moved), before)


def test_whatever_decides_a_score_voids_it(bench):
    suite = shutil.copytree(bench.tables, bench.folder / "linear")
    library = bench.folder / "site-packages"
    (library / "lib-1.dist-info").mkdir(parents=True)
    (library / "lib.py").write_text("")
    (library / "lib-1.dist-info/top_level.txt").write_text("lib")
    bench.env["PYTHONPATH"] = str(library)
    (bench.folder / "far").mkdir()
    files = {
        bench.plugins / "helper.py": "def late():\n    import deeper\n    return deeper.X # {}",
        bench.plugins / "deeper.py": "X = {}",
        bench.folder / "far/distant.py": "X = {}",
        bench.plugins / "offset.txt": "{}",
        library / "lib-1.dist-info/METADATA": "Name: lib\nVersion: {}\n",
    }
    for file, text in files.items():
        file.write_text(text.format(1))
    header = "import sys; sys.path.append('far')\nimport helper, distant, lib\n"
    bench.plugin("user", header=header, extra="self.value_ = helper.late() + distant.X")
    with (bench.plugins / "user.py").open("a") as plugin:
        plugin.write("User.files = ('offset.txt',)\n")
    flags = ["--splits", "1", "--suite", suite]
    assert [computed(bench, "user", *flags) for _ in range(2)] == [1, 0]
    for file, text in files.items():
        file.write_text(text.format(2))
        assert computed(bench, "user", *flags) == 1, file
    assert 14 < bench.scores()["value"].mean() < 20  # it predicts 2 + 2
    assert computed(bench, "user[shift=1]", *flags) == 1
    table = suite / f"{bench.scores()['dataset'][0]}.parquet"
    pd.read_parquet(table)[1:].to_parquet(table)
    assert computed(bench, "user", *flags) == 1
