#!/usr/bin/env python3
"""Draw the JSON results of `gridbatch bench`.

  chart.py run.json run.svg                           what one result holds
  chart.py old.json new.json both.svg                 two results side by side, each relative to its own floor
  gridbatch bench --format json | chart.py speed.svg  a result from standard input

The picture's name sets its format: .svg, .png or .pdf.
"""

import argparse
import json
import math
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import matplotlib
from matplotlib.artist import getp
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

Json = dict[str, Any]

# Grey on a transparent ground reads on a light page and on a dark one.
INK, FAINT, BLUE = "#7d8590", "#7d859040", "#2f81f7"
RIVAL_COLOURS = ["#e8710a", "#2da44e", "#bf5af2", "#e5484d", "#b08800", "#12a5b0"]
RIVAL_MARKERS = "s^Dv<>P"
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "gridbatch",
    "text.parse_math": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": FAINT,
    "legend.frameon": False,
} | dict.fromkeys(["text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"], INK)

RESULT_WIDTH_INCHES = 8
MAX_PLOTS_IN_ROW = 3
MAX_LABEL_LEN = 44
# With more ticks than this, their labels stand upright.
MAX_LEVEL_TICKS = 8


@dataclass(frozen=True)
class Program:
    """What was timed. It looks the same in every plot."""

    label: str
    colour: str
    marker: str = "o"
    line: Literal["-", "--", ":"] = "-"


FLOOR = Program("only reading (the floor)", INK, "", ":")
SOLVER = Program("gridbatch", BLUE)
PROCESS = Program("gridbatch as a whole process", "#79b8ff", "o", "--")


@dataclass(frozen=True)
class Speed:
    """The speeds of the median round, the slowest round and the fastest round."""

    median: float
    low: float
    high: float


@dataclass(frozen=True)
class Workload:
    name: str
    sides: tuple[int, int] | None
    # Each program's speed by its number of threads, which is None for a rival that chooses for itself.
    speeds: dict[Program, dict[int | None, Speed]]
    wrong: list[Program]
    is_too_small: bool

    @property
    def threads(self) -> list[int]:
        return sorted(filter(None, self.speeds[SOLVER]))

    def main_speed(self, program: Program) -> Speed | None:
        """A program's speed on the largest number of threads."""
        speeds = self.speeds.get(program, {})
        return speeds.get(self.threads[-1], speeds.get(None))

    def marked(self, label: str) -> str:
        return label + " *" * self.is_too_small


@dataclass(frozen=True)
class Result:
    title: str
    unit: str
    workloads: list[Workload]

    @property
    def programs(self) -> list[Program]:
        return list(dict.fromkeys(program for workload in self.workloads for program in workload.speeds))

    @property
    def main_title(self) -> str:
        return f"{self.unit} on {counted(self.workloads[0].threads[-1], 'thread')}"


class Reader:
    """Reads results. A rival's command gets the same look in all of them."""

    def __init__(self, is_relative: bool) -> None:
        self.is_relative = is_relative
        self.rivals: dict[tuple[str, int], Program] = {}

    def result(self, path: str) -> Result:
        name = "standard input" if path == "-" else label(path)
        try:
            # Given bytes, `json` also reads the UTF-16 that PowerShell's `>` writes.
            report = json.loads(sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes())
            workloads = [self.workload(workload) for workload in report["workloads"]]
            facts = [name if self.is_relative else None, report["cpu"], report["simd"], report.get("date", "")[:10]]
        except OSError as error:
            sys.exit(f"chart.py: {name}: {error.strerror}")
        except (ValueError, LookupError, TypeError, ZeroDivisionError):
            sys.exit(f"chart.py: {name}: expected the JSON of `gridbatch bench -o NAME.json`")
        if not workloads:
            sys.exit(f"chart.py: {name}: the result holds no workload")
        title = ", ".join(label(fact) for fact in facts if fact) + " (partial)" * report.get("partial", False)
        return Result(title, "Fraction of the floor's speed" if self.is_relative else "GB/s", workloads)

    def workload(self, workload: Json) -> Workload:
        runs, size = workload["runs"], workload["bytes"]
        # One unit serves all numbers of threads, so that a relative plot still shows the speed-up.
        floor = max(runs, key=lambda run: run["threads"])["floor_seconds"]["median"]
        unit = size / floor if self.is_relative else 1e9

        def by_threads(runs: list[Json], size: int, key: str = "seconds") -> dict[int | None, Speed]:
            return {
                run.get("threads"): Speed(*(size / run[key][which] / unit for which in ("median", "max", "min")))
                for run in runs
            }

        speeds = {FLOOR: by_threads(runs, size, "floor_seconds"), SOLVER: by_threads(runs, size)}
        wrong = []
        if race := workload.get("race"):
            commands = [rival["command"] for rival in race["rivals"]]
            programs = [self.rival(command, commands[:place].count(command)) for place, command in enumerate(commands)]
            rivals = zip(programs, race["rivals"], strict=True)
            for program, entry in [(PROCESS, race["gridbatch"]), *rivals]:
                if "error" in entry:
                    wrong.append(program)
                else:
                    speeds[program] = by_threads(entry.get("runs", [entry]), race["bytes"])
        sides = (side["min"], side["max"]) if (side := workload.get("side")) else None
        is_too_small = any(note.startswith("too small") for note in workload["notes"])
        return Workload(label(workload["name"]), sides, speeds, wrong, is_too_small)

    def rival(self, command: str, repeat: int) -> Program:
        """`repeat` tells apart the rivals of a program that is compared with itself."""
        number = len(self.rivals)
        colour, marker = RIVAL_COLOURS[number % len(RIVAL_COLOURS)], RIVAL_MARKERS[number % len(RIVAL_MARKERS)]
        return self.rivals.setdefault((command, repeat), Program(label(command), colour, marker))


def label(text: str) -> str:
    """Shorten users' text, and replace the control characters that an SVG file may not hold."""
    text = "".join(letter if letter.isprintable() else "\ufffd" for letter in text)
    half = MAX_LABEL_LEN // 2
    return text if len(text) <= MAX_LABEL_LEN else f"{text[:half]}…{text[-half:]}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def figure_text(value: float) -> str:
    """At least one decimal, and at least two digits."""
    return f"{value:.{max(1, 1 - math.floor(math.log10(value)))}f}"


def workloads_height(result: Result) -> float:
    return 0.8 + len(result.workloads) * (0.12 + 0.18 * (len(result.programs) - 1))


def draw_workloads(panel: SubFigure, result: Result) -> None:
    """A group of bars for each workload. The floor is a faint bar behind the group."""
    axes = panel.subplots()
    programs = [program for program in result.programs if program != FLOOR]
    height = 0.8 / len(programs)
    for row, workload in enumerate(result.workloads):
        if floor := workload.main_speed(FLOOR):
            axes.barh(row, floor.median, 0.8, color=FAINT)
        for place, program in enumerate(programs):
            if speed := workload.main_speed(program):
                y = row - 0.4 + height * (place + 0.5)
                axes.barh(y, speed.median, height, color=program.colour)
                axes.plot([speed.low, speed.high], [y, y], color=INK, linewidth=1.2)
                text = figure_text(speed.median)
                axes.annotate(text, (speed.high, y), (4, 0), textcoords="offset points", va="center", size=9)
    axes.set_yticks(range(len(result.workloads)), [workload.marked(workload.name) for workload in result.workloads])
    axes.set_ylim(len(result.workloads) - 0.4, -0.6)
    axes.margins(x=0.08)
    axes.set_title(result.main_title)


def draw_line(axes: Axes, program: Program, points: Sequence[tuple[float, Speed | None]]) -> None:
    """A line through the medians, in a band from the slowest round to the fastest. A missing speed leaves a gap."""
    xs = [x for x, _ in points]
    speeds = [speed or Speed(math.nan, math.nan, math.nan) for _, speed in points]
    lows, highs = [speed.low for speed in speeds], [speed.high for speed in speeds]
    axes.fill_between(xs, lows, highs, color=program.colour, alpha=0.15, linewidth=0)
    axes.vlines(xs, lows, highs, color=program.colour, alpha=0.4, linewidth=1)
    medians = [speed.median for speed in speeds]
    axes.plot(xs, medians, color=program.colour, marker=program.marker, linestyle=program.line, markersize=4)


class SpeedLocator(LogLocator):
    """Ticks at 1, 2 and 5 times the powers of ten, or at the powers alone where the speeds differ widely."""

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        return LogLocator(subs=(1, 2, 5) if vmax / vmin < 500 else (1,), numticks=12).tick_values(vmin, vmax)


def use_log_scales(axes: Axes, x_label: str, ticks: Sequence[float], tick_labels: Sequence[str]) -> None:
    axes.set(xscale="log", yscale="log", xlabel=x_label)
    axes.set_xticks(ticks, tick_labels, rotation=90 * (len(ticks) > MAX_LEVEL_TICKS))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_locator(SpeedLocator())
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:.10f}".rstrip("0").rstrip(".")))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.grid(axis="y")


def sides_height(result: Result) -> float:
    return 3.4 if sum(bool(workload.sides) for workload in result.workloads) > 1 else 0


def draw_sides(panel: SubFigure, result: Result) -> None:
    """Speed against side. A range of sides stands at its middle."""
    axes = panel.subplots()
    sided = [(workload.sides, workload) for workload in result.workloads if workload.sides]
    sided.sort(key=lambda pair: sum(pair[0]))
    middles = [sum(sides) / 2 for sides, _ in sided]
    for program in result.programs:
        speeds = [workload.main_speed(program) for _, workload in sided]
        draw_line(axes, program, list(zip(middles, speeds, strict=True)))
    labels = [workload.marked(f"{low}" if low == high else f"{low}-{high}") for (low, high), workload in sided]
    use_log_scales(axes, "side", middles, labels)
    axes.set_title(f"{result.main_title}, by side")


def threads_grid(result: Result) -> tuple[int, int]:
    """The rows and columns of the small plots, one for each workload."""
    rows = math.ceil(len(result.workloads) / MAX_PLOTS_IN_ROW)
    return rows, math.ceil(len(result.workloads) / rows)


def threads_height(result: Result) -> float:
    return 0.6 + 2.2 * threads_grid(result)[0] if len(result.workloads[0].threads) > 1 else 0


def draw_threads(panel: SubFigure, result: Result) -> None:
    """Speed against threads. A program that was not run on each number has one point, at the largest."""
    panel.suptitle(f"{result.unit}, by threads", size=11)
    for number, workload in enumerate(result.workloads, 1):
        axes = panel.add_subplot(*threads_grid(result), number)
        for program, speeds in workload.speeds.items():
            points = [(threads, speeds.get(threads)) for threads in workload.threads[:-1]]
            draw_line(axes, program, [*points, (workload.threads[-1], workload.main_speed(program))])
        use_log_scales(axes, "threads", workload.threads, [str(threads) for threads in workload.threads])
        axes.set_title(textwrap.fill(workload.marked(workload.name), 24), size=9)


@dataclass(frozen=True)
class Chart:
    """A kind of chart. Its height is in inches, and is 0 for a result that lacks the figures for it."""

    height: Callable[[Result], float]
    draw: Callable[[SubFigure, Result], None]
    speed_limits: str


CHARTS = {
    "workloads": Chart(workloads_height, draw_workloads, "xlim"),
    "side": Chart(sides_height, draw_sides, "ylim"),
    "threads": Chart(threads_height, draw_threads, "ylim"),
}


def share_limits(plots: Sequence[Axes], name: str) -> None:
    """Give plots one range of speeds, so that they can be compared by eye."""
    limits = [limit for axes in plots for limit in getp(axes, name)]
    for axes in plots:
        axes.set(**{name: (min(limits), max(limits))})


def draw_legend(panel: SubFigure, programs: list[Program], notes: list[str]) -> None:
    keys: list[Any] = [Line2D([], [], color=it.colour, marker=it.marker, linestyle=it.line) for it in programs]
    # The floor is a faint bar in one chart, and a dotted line in the others.
    floor = programs.index(FLOOR)
    keys[floor] = (Patch(color=FAINT), keys[floor])
    # In a legend, matplotlib would leave out a label that starts with an underscore.
    labels = [f" {program.label}" for program in programs]
    panel.legend(keys, labels, loc="upper center", ncols=2, borderaxespad=0)
    panel.text(0.5, 0.05, "\n".join(notes), ha="center", va="bottom", size=8.5)


def footnotes(results: list[Result]) -> Iterator[str]:
    yield "Figures are medians. Whiskers and bands go from the slowest round to the fastest."
    workloads = [workload for result in results for workload in result.workloads]
    if any(workload.is_too_small for workload in workloads):
        yield "* Too small to measure: some times are mostly those of starting."
    for program, count in Counter(program for workload in workloads for program in workload.wrong).items():
        yield f"Wrong on {counted(count, 'workload')}, and so without a speed there: {program.label}"


def draw(results: list[Result], charts: list[Chart]) -> Figure:
    """A column for each result, with a title, and a row for each chart. The legend is below them."""
    programs = list(dict.fromkeys(program for result in results for program in result.programs))
    notes = list(footnotes(results))
    legend_height = 0.2 + 0.23 * math.ceil(len(programs) / 2) + 0.15 * len(notes)
    heights = [0.3, *(max(map(chart.height, results)) for chart in charts), legend_height]
    figure = Figure(figsize=(RESULT_WIDTH_INCHES * len(results), sum(heights)), layout="constrained")
    grid = figure.add_gridspec(len(heights), len(results), height_ratios=heights)
    for column, result in enumerate(results):
        figure.add_subfigure(grid[0, column]).text(0.5, 0.4, result.title, ha="center", va="center")
    for row, chart in enumerate(charts, 1):
        plots = []
        for column, result in enumerate(results):
            if chart.height(result):
                panel = figure.add_subfigure(grid[row, column])
                chart.draw(panel, result)
                plots += panel.axes
        share_limits(plots, chart.speed_limits)
    draw_legend(figure.add_subfigure(grid[-1, :]), programs, notes)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", nargs="*", default=["-"], metavar="RESULT", help="a JSON file of `gridbatch bench`")
    parser.add_argument("picture", type=Path, metavar="PICTURE", help="the file to write")
    parser.add_argument("--only", choices=CHARTS, help="draw only this chart")
    args = parser.parse_intermixed_args()
    if args.picture.suffix.lower() not in (".svg", ".png", ".pdf"):
        parser.error("the last name is the picture's, and must end in .svg, .png or .pdf")

    reader = Reader(is_relative=len(args.results) > 1)
    results = [reader.result(path) for path in args.results]
    wanted = [CHARTS[args.only]] if args.only else CHARTS.values()
    charts = [chart for chart in wanted if any(map(chart.height, results))]
    if not charts:
        sys.exit(f"chart.py: that chart needs a result with several values of --{args.only}")

    # Without a date and a creator, the same results give the same SVG file.
    is_svg = args.picture.suffix.lower() == ".svg"
    metadata = {"Date": None, "Creator": None} if is_svg else None
    with matplotlib.rc_context(STYLE):
        try:
            draw(results, charts).savefig(args.picture, transparent=is_svg, metadata=metadata)
        except OSError as error:
            sys.exit(f"chart.py: cannot write {label(str(args.picture))}: {error.strerror}")


if __name__ == "__main__":
    main()
