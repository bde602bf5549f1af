"""An arena's report as a table."""

from rich.console import Group
from rich.text import Text

from combotui.formats.report import Difference, Report
from combotui.text.tables import add_row, table

PLOT_CELLS = 25


def _plot(difference: Difference) -> str:
    """The interval on a scale whose middle is zero."""
    reach = max(abs(difference.low), abs(difference.high)) or 1

    def cell(figure: float) -> int:
        return round((figure / reach + 1) * (PLOT_CELLS - 1) / 2)

    cells = ["─" if cell(difference.low) <= n <= cell(difference.high) else " " for n in range(PLOT_CELLS)]
    cells[cell(0)], cells[cell(difference.difference)] = "│", "●"
    return "".join(cells)


def arena_table(report: Report) -> Group:
    first, last = report.seeds
    title = f"{last - first + 1} simulated {report.mode}, {report.model} model, {report.size[0]}x{report.size[1]}"
    figures = table("", ">A", ">B", ">A - B", ">95% interval", "B better │ A better".center(PLOT_CELLS))
    rows = [("Clears", report.clears, 2), ("Margin %", report.margin, 1), ("Score", report.score, 0)]
    rows[1:1] = [("Wins", report.wins, 2)] if report.wins and "runs" in report.mode else []
    for name, found, digits in rows:
        cells = f"{found.a:,.{digits}f}", f"{found.b:,.{digits}f}", f"{found.difference:+,.{digits}f}"
        interval = f"{found.low:+,.{digits}f} to {found.high:+,.{digits}f}"
        add_row(figures, name, *cells, interval, _plot(found), style="bold" if found.low * found.high > 0 else "")
    add_row(figures, "Rerolls", f"{report.a.rerolls:.2f}", f"{report.b.rerolls:.2f}")
    add_row(figures, "Illegal", str(report.a.illegal_moves), str(report.b.illegal_moves))
    if "runs" in report.mode:
        add_row(figures, "Given up", str(report.a.given_up), str(report.b.given_up))
    notes = [f"They ended {report.chose_differently:.0%} of weeks differently."]
    for side in report.a, report.b:
        if side.calibration_error is not None:
            bands = ", ".join(f"{given:.0%}→{seen:.0%}" for given, seen, _ in side.calibration)
            notes.append(f"{side.arm}'s chance is off by {side.calibration_error:.1f} points (said→cleared: {bands}).")
        if side.run_bands and "runs" in report.mode:
            bands = ", ".join(f"{band.said:.0%}→{band.happened:.0%}" for band in side.run_bands)
            notes.append(f"{side.arm}'s chance for the run (said→won): {bands}.")
        if side.reach and "runs" in report.mode:
            figures_of = (f"{name.replace('_', ' ')} {one.mean:.2f} ± {one.margin:.2f}" for name, one in side.reach)
            notes.append(f"{side.arm}'s reach: {', '.join(figures_of)}.")
    notes.append(f"{report.seed_set} seeds {first}-{last}, rules {report.rules_hash}, combotui {report.version}")
    arms = Text.assemble(("A ", "bold"), report.a.arm, ("   B ", "bold"), report.b.arm)
    return Group(Text(title, "bold"), arms, "", figures, "", *map(Text, notes))
