"""What an audit's corrected interval is worth on labelled rows. Seeded.

unfounded check ROWS.jsonl --out RESULTS.jsonl
python scripts/measure_audit.py ROWS.jsonl RESULTS.jsonl [ROWS.jsonl RESULTS.jsonl ...]
"""

import sys
from pathlib import Path

import numpy as np

from unfounded.stats import rate
from unfounded.stats.ppi import corrected_rate
from unfounded.tables import read_table

LABELS = 100
DRAWS = 1000


def answers(rows, results):
    """The label, flag and risk of each row that an audit could draw, and how many others there are."""
    labels = {str(row.get("id")): bool(row.get("hallucinated")) for row in read_table(rows)}
    judged = [row for row in read_table(results) if row.get("status") == "ok"]
    table = [(labels[str(row.get("id"))], row.get("hallucinated"), row.get("risk")) for row in judged]
    return np.array(table, dtype=float), len(labels) - len(judged)


def report(name, table, left_out):
    truth, flags, risks = table.T
    generator = np.random.default_rng(8)
    samples = [generator.choice(len(truth), LABELS, replace=False) for _ in range(DRAWS)]
    cells = [name, f"{len(truth)} ({left_out})", f"{truth.mean():.1%}", f"{flags.mean():.1%}"]
    for estimates in (
        [corrected_rate(truth[sample] == 1, risks, sample) for sample in samples],
        [rate(int(truth[sample].sum()), LABELS) for sample in samples],
    ):
        covered = np.mean([each.low <= truth.mean() <= each.high for each in estimates])
        cells += [f"{covered:.1%}", f"{100 * np.mean([each.high - each.low for each in estimates]):.1f}"]
    print(f"| {' | '.join(cells)} |")


def main():
    sets = {
        Path(rows).name: answers(rows, results) for rows, results in zip(sys.argv[1::2], sys.argv[2::2], strict=True)
    }
    if not sets:
        sys.exit(__doc__)
    print("| Set | Rows (left out) | True rate | Judge's rate | Covered | Width | Covered, labels alone | Width |")
    print(f"{'|---' * 8}|")
    for name, own in sets.items():
        report(name, *own)
    if len(sets) > 1:
        report("All", np.concatenate([table for table, _ in sets.values()]), sum(count for _, count in sets.values()))


if __name__ == "__main__":
    main()
