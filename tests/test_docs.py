import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "results/README.md", *ROOT.glob("docs/*.md")]


@pytest.mark.parametrize("page", ["running.md", "adding-a-method.md"])
def test_the_examples_run(page, bench):
    """Blocks marked sh or python are meant to be typed as they stand."""
    bench.env["PATH"] = f"{Path(sys.executable).parent}:{bench.env['PATH']}"
    blocks = re.findall(r"```(sh|python)\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)
    assert blocks
    for language, code in blocks:
        command = ["sh", "-ec"] if language == "sh" else [sys.executable, "-c"]
        subprocess.run([*command, code], cwd=bench.folder, env=bench.env, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
