"""Plugging parts in as an installed package would."""

import os
from pathlib import Path


def install_package(folder, monkeypatch, name, entry_points):
    """`entry_points` maps each group to its names and their objects. It holds for this process and its children."""
    info = folder / f"{name}-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    with (info / "entry_points.txt").open("w") as file:
        for group, entries in entry_points.items():
            print(f"[{group}]", *map(" = ".join, entries.items()), sep="\n", file=file)
    monkeypatch.syspath_prepend(folder)
    for path in (Path(__file__).parents[1], folder):
        monkeypatch.setenv("PYTHONPATH", str(path), prepend=os.pathsep)
