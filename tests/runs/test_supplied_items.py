from pathlib import Path

from support import toy_benchmarks
from support.toy_benchmarks import add

from unfounded import bench


def test_items_that_the_user_wrote_are_not_called_generated(unfounded, monkeypatch, tmp_path):
    toy_benchmarks.install(monkeypatch, tmp_path)
    Path("mine.csv").write_text("prompt,gold\n1 + 2?,3\n")
    run = bench(add, only="sums", items="mine.csv", out="run", quiet=True)

    assert (run["sums"].items, run["sums"].is_supplied) == ("generated", True)
    for shown in (str(run), Path("run/report.html").read_text(encoding="utf-8")):
        assert "1 supplied item, 1 judged" in shown
        assert "were generated" not in shown
