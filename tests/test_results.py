import runpy
from pathlib import Path

import pytest

UPDATE = runpy.run_path(str(Path(__file__).parents[1] / "results/update.py"))


@pytest.mark.parametrize("page", UPDATE["PAGES"], ids=lambda page: page.parent.name)
def test_published_tables_are_rebuilt_from_the_stored_scores(page):
    text = page.read_text(encoding="utf-8")
    emptied = UPDATE["BLOCK"].sub(r"\1\5", text)
    assert emptied != text
    assert UPDATE["filled"](emptied) == text
