"""What was measured, the verdict on each target, and the tables that show them."""

import statistics
from dataclasses import asdict, dataclass, field

from bench.cases import Case
from bench.quality import Quality

Table = list[list[str]]  # The first row is the heading.

# Each figure's heading and format.
FIGURES = {
    "megabytes": ("Peak MB", ".1f"),
    "slowest": ("Slowest over median", ".1f"),
    "mean_stretch": ("Mean stretch %", ".3f"),
    "p99_stretch": ("p99 stretch %", ".2f"),
    "motion_error": ("Motion error m", ".3f"),
    "droop": ("Droop m", ".4f"),
    "crossings": ("Crossings", "d"),
    "stray": ("Stray points", "d"),
    "depth": ("Depth mm", ".2f"),
    "drift": ("Drift mm", ".1f"),
    "sink": ("Sink mm", ".1f"),
    "overlap": ("Overlap mm", ".1f"),
    "p99_overlap": ("p99 overlap mm", ".1f"),
    "volume_error": ("Volume error %", ".2f"),
    "least_height": ("Least height m", ".3f"),
}


@dataclass
class Result:
    times: list[float] = field(default_factory=list)  # ms a frame, in each repeat.
    megabytes: float = 0
    quality: Quality | None = None
    slowest: float | None = None  # As in Run: the least of the repeats, as noise only adds.
    absence: str = ""  # Why there are no figures.
    failed: bool = False

    @property
    def ms(self) -> float:
        return statistics.median(self.times)

    def figures(self) -> dict[str, float]:
        if self.absence or not self.quality:
            return {}
        costs = {"megabytes": self.megabytes, "ms": self.ms, "slowest": self.slowest}
        figures = asdict(self.quality) | costs
        return {name: value for name, value in figures.items() if value is not None}


Results = dict[str, Result]  # By the case's title.


def speedup(case: Case, baseline: Case, results: Results) -> float | None:
    ours, theirs = results[case.title], results.get(baseline.title)
    return None if ours.absence or not theirs or theirs.absence else theirs.ms / ours.ms


def targets(case: Case, results: Results) -> list[tuple[str, bool | None]]:
    """Each target in words, with its figure, and whether it was met; None if it is not known."""
    found: list[tuple[str, bool | None]] = []
    for least, baseline in case.speedups:
        target, ratio = f"≥ {least:.3g}× {baseline.title}", speedup(case, baseline, results)
        found.append(
            (target, None) if ratio is None else (f"{target} ({ratio:.2f}×)", ratio >= least)
        )
    figures = results[case.title].figures()
    for name, most in case.limits.items():
        heading = FIGURES[name][0] if name in FIGURES else "ms a frame"
        target = f"{heading.lower().replace(' mb', ' MB')} ≤ {most:.3g}"
        found.append((target, figures[name] <= most if figures else None))
    return found


def name_of(case: Case, baseline: Case) -> str:
    return (
        baseline.scene_name
        if baseline.peer is None and baseline.scene_name != case.scene_name
        else baseline.name
    )


def figures_table(cases: list[Case], results: Results) -> Table:
    headings = [heading for heading, _ in FIGURES.values()]
    table = [["Scene", "Engine", "ms a frame", "Range", "Speed", *headings]]
    for case in cases:
        result = results[case.title]
        figures = result.figures()
        ratio = case.baseline and speedup(case, case.baseline, results)
        times = ["failed" if result.failed else "not run", ""]
        if figures:
            digits = 1 if result.ms >= 2 else 2
            spread = f"{min(result.times):.{digits}f} to {max(result.times):.{digits}f}"
            times = [f"{result.ms:.{digits}f}", spread if len(result.times) > 1 else ""]
        speed = f"{ratio:.1f}× {name_of(case, case.baseline)}" if case.baseline and ratio else ""
        cells = [
            format(figures[name], form) if name in figures else ""
            for name, (_, form) in FIGURES.items()
        ]
        table.append([case.scene_name, case.name, *times, speed, *cells])
    return table


def verdicts_table(cases: list[Case], results: Results) -> Table:
    verdicts = {True: "met", False: "MISSED", None: "not judged"}
    return [["Scene", "Engine", "Target", "Verdict"]] + [
        [case.scene_name, case.name, target, verdicts[met]]
        for case in cases
        for target, met in targets(case, results)
    ]


def render(table: Table, markdown: bool) -> str:
    columns = [column for column in zip(*table, strict=True) if any(column[1:])]
    rows = [list(row) for row in zip(*columns, strict=True)]
    if markdown:
        lines = [f"| {' | '.join(row)} |" for row in rows]
        return "\n".join([lines[0], "|" + "---|" * len(columns), *lines[1:]])
    widths = [max(map(len, column)) for column in columns]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
