import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "plots.md"


def test_the_manuals_code_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall("```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)), {})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["checkpoints.gif", "run.gif"]
