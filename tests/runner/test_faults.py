import resource
import signal
import socket
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest

SLOW = "time.sleep(0.05)"


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def stored(bench, kind="cells"):
    return list(bench.folder.glob(f"out/{kind}/*.safetensors"))


def assert_as_unbroken(bench, methods, *flags):
    bench.run(methods, *flags, "--out", "unbroken")
    pd.testing.assert_frame_equal(bench.scores(), bench.scores("unbroken"), check_exact=True)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_killed_run_leaves_no_worker_and_finishes_the_same(bench, number):
    bench.plugin("slow", extra="while Path('stall').exists(): time.sleep(0.01)\n" + SLOW)
    process = bench.start(*bench.small("slow", "--jobs", "2", "--splits", "8"))
    wait_for(lambda: stored(bench))
    (bench.folder / "stall").touch()
    workers = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(number)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode != 0
    wait_for(lambda: workers and all(map(has_ended, workers)))
    (bench.folder / "stall").unlink()
    kept = len(stored(bench))
    assert f"{kept} reused" in bench.run("slow", "--splits", "8").stderr
    assert_as_unbroken(bench, "slow", "--splits", "8")


def test_a_killed_meta_training_resumes_from_its_checkpoint(bench):
    method = "shared[steps=200,check_every=5,patience=99]"
    process = bench.start(*bench.small(method, "--splits", "1", "--checkpoint-seconds", "0"))
    wait_for(lambda: stored(bench, "fits"))
    process.kill()
    process.communicate()
    assert not stored(bench)
    bench.run(method, "--splits", "1")
    assert_as_unbroken(bench, method, "--splits", "1")


def test_each_kind_of_fault_fails_only_its_own_cells(bench):
    when = "if len(y) == 5 and Path('broken').exists() and X.shape[1] == 2: "
    faults = {
        "raises": ("raise KeyError('my bug')", "KeyError: 'my bug'"),
        "nan": ("self.value_ = np.nan", "NaN"),
        "exits": ("sys.exit(0)", "SystemExit"),
        "crashes": (
            "os.kill(os.getpid(), 9) if os.fork() else time.sleep(600)",
            "died with signal 9",
        ),
        "hangs": ("time.sleep(600)", "timed out after 2 s"),
    }
    for name, (action, _) in faults.items():
        bench.plugin(name, extra=when + action)
    bench.plugin(
        "column", prediction="np.zeros((len(X), 1) if Path('broken').exists() else len(X))"
    )
    (bench.folder / "splits.yaml").write_text("[{test: [t0]}, {test: [t1]}]")
    (bench.folder / "broken").touch()
    arguments = [",".join([*faults, "column", "mean"]), "--shots", "3,5", "--splits", "splits.yaml"]
    table = bench.run(*arguments, "--timeout", "2", "--jobs", "2", status=1).stdout
    for name, (_, reason) in faults.items():
        row, note = (line for line in table.splitlines() if line.startswith(name))
        assert row.count("±") == 1
        assert row.endswith("failed")
        assert "failed in 1 of 4 cells" in note
        assert reason in note
    assert "predictions have shape" in table
    assert any("raises.py" in f.read_text() for f in bench.folder.glob("out/failures/*"))
    (bench.folder / "broken").unlink()
    assert "9 cells to run" in bench.run(*arguments).stderr
    assert not list(bench.folder.glob("out/failures/*"))


def test_a_write_that_fails_loses_no_cell(bench):
    bench.run("mean")
    before = bench.scores()
    bench.plugin("slow", extra=SLOW)
    process = bench.start(*bench.small("mean,slow"))
    # A file size limit fails writes half-way, as a full disk does.
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (200, 200))
    assert "Cannot write" in process.communicate()[1]
    assert process.returncode == 2
    pd.testing.assert_frame_equal(bench.scores(), before)
    assert "3 cells to run, 3 reused" in bench.run("mean,slow").stderr


def test_a_cluster_that_loses_a_worker_gives_the_local_scores(bench, tmp_path_factory):
    (bench.plugins / "_helper.py").write_text("PAUSE = 0.05")
    (bench.plugins / "shift.txt").write_text("0.5")
    read = "self.value_ += float((Path(__file__).parent / 'shift.txt').read_text())"
    bench.plugin("slow", header="import _helper\n", extra=f"time.sleep(_helper.PAUSE)\n{read}")
    with (bench.plugins / "slow.py").open("a") as plugin:
        plugin.write("Slow.files = ('shift.txt',)\n")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{probe.getsockname()[1]}"
    common = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny"]
    nodes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *role, *common],
            cwd=tmp_path_factory.mktemp("node"),
            stderr=subprocess.DEVNULL,
        )
        for role in (["scheduler", "--host", address], worker, worker)
    ]
    try:
        process = bench.start(*bench.small("slow,ridge", "--splits", "12", "--scheduler", address))
        wait_for(lambda: stored(bench))
        hidden = bench.plugins.rename(bench.folder / "hidden")  # no shared file system
        wait_for(lambda: psutil.Process(nodes[1].pid).children())
        nodes[1].kill()
        assert len(stored(bench)) < 24
        stderr = process.communicate(timeout=120)[1]
        assert process.returncode == 0, stderr
    finally:
        for node in nodes:
            node.kill()
            node.wait()
    hidden.rename(bench.plugins)
    assert_as_unbroken(bench, "slow,ridge", "--splits", "12")
