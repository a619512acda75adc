#!/usr/bin/env python3
"""Draw the README's chart.

usage: gridbatch bench --format json | chart.py docs/speed.svg
"""

import json
import sys

import matplotlib.pyplot as plt

INK, BAR, FLOOR = "#7d8590", "#2f81f7", "#7d859040"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    report = json.load(sys.stdin)
    workloads = report["workloads"]
    names = [workload["name"] for workload in workloads]
    runs = [max(workload["runs"], key=lambda run: run["threads"]) for workload in workloads]

    # Grey on nothing reads on a light page and on a dark one.
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "gridbatch", "text.parse_math": False})
    plt.rcParams.update({"text.color": INK, "axes.edgecolor": INK, "xtick.color": INK, "ytick.color": INK})
    figure, axes = plt.subplots(figsize=(8, 1.2 + 0.3 * len(names)), layout="constrained")
    axes.barh(names, [run["gb_per_s"] * run["time_over_floor"] for run in runs], color=FLOOR, label="only reading")
    bars = axes.barh(names, [run["gb_per_s"] for run in runs], color=BAR, label="gridbatch")
    axes.bar_label(bars, fmt="%.1f", padding=3)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title(f"GB/s on {runs[0]['threads']} threads, {report['simd']}, {report['cpu']}", loc="left", size=11)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(sys.argv[1], transparent=True, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
