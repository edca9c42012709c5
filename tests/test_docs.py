import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("results/*.md"), *ROOT.glob("docs/*.md")]


def run_examples(bench, page, languages="sh|python"):
    """Blocks marked sh or python are meant to be typed as they stand. Returns their outputs."""
    bench.env["PATH"] = f"{Path(sys.executable).parent}:{bench.env['PATH']}"
    (bench.folder / "examples").symlink_to(ROOT / "examples")
    blocks = re.findall(rf"```({languages})\n(.*?)```", (ROOT / page).read_text(), re.S)
    programs = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}
    return [
        subprocess.check_output([*programs[name], code], cwd=bench.folder, env=bench.env, text=True)
        for name, code in blocks
    ]


@pytest.mark.parametrize("page", ["docs/running.md", "docs/adding-a-method.md"])
def test_the_examples_run_and_print_a_table(page, bench):
    assert "Test mean squared error" in run_examples(bench, page)[0]


def test_the_estimators_page_shows_what_its_example_prints(bench):
    printed, _ = run_examples(bench, "docs/estimator.md")
    assert f"```text\n{printed}```" in (ROOT / "docs/estimator.md").read_text()


def test_the_readmes_python_runs(bench):
    assert len(run_examples(bench, "README.md", "python")) == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
