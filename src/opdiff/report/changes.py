"""The changes between two runs, for a terminal and for a job summary."""

from collections.abc import Sequence

from opdiff.record.compare import Changes
from opdiff.record.finding import GRAVEST_FIRST
from opdiff.record.model import Change
from opdiff.report.markdown import LONGEST_CELL, escaped, fenced, table
from opdiff.report.phrases import printable

_MOST_SCRIPTS = 15
_LONGEST_SCRIPT = 8_000
"""With the tables' limits, these keep a night's summary under the 1 MiB that GitHub accepts."""
_HINT = "To settle them, make the new run with `--since` and the old run's folder."


def sections(changes: Changes) -> dict[str, list[Change]]:
    parts = {
        "new": changes.new,
        "fixed": changes.fixed,
        "changed": changes.changed,
        "unconfirmed": changes.unconfirmed,
    }
    return {name: sorted(items, key=_importance) for name, items in parts.items()}


def as_text(changes: Changes) -> str:
    lines = _comparisons(changes)
    for name, items in sections(changes).items():
        lines += ["", f"{name.capitalize()} ({len(items)})"] * bool(items)
        for item in items:
            lines.append(f"  {_pair(item)}: {_finding(item)}".rstrip(": "))
            lines.append(f"      {'; '.join(filter(None, (item.summary, item.note)))}")
    lines += ["", _totals(changes)]
    if changes.unconfirmed:
        lines.append(f"Unconfirmed findings are no longer reported, but may not be fixed. {_HINT}")
    return "\n".join(map(printable, lines))


def as_markdown(changes: Changes) -> str:
    lines = [f"## opdiff: {_totals(changes)}", ""]
    lines += [f"- {escaped(line)}" for line in _comparisons(changes)]
    for name, items in sections(changes).items():
        if items:
            lines += ["", f"### {name.capitalize()} ({len(items)})", "", *_table(items)]
        if name == "new":
            lines += _scripts(items)
    return "\n".join(lines + ["", _HINT] * bool(changes.unconfirmed))


def _table(items: Sequence[Change]) -> list[str]:
    rows = [(_pair(i), _finding(i), i.summary, i.note) for i in items]
    return table(("Pair", "Finding", "Difference", "Note"), rows)


def _scripts(items: Sequence[Change]) -> list[str]:
    lines = []
    for item in [i for i in items if 0 < len(i.reproducer) <= _LONGEST_SCRIPT][:_MOST_SCRIPTS]:
        title = escaped(f"Reproducer of {_pair(item)}: {_finding(item)}"[:LONGEST_CELL])
        lines += ["", f"<details><summary>{title}</summary>", ""]
        lines += [*fenced(item.reproducer, "python"), "", "</details>"]
    return lines


def _comparisons(changes: Changes) -> list[str]:
    return [
        f"From {sides.old} to {sides.new}: {sides.pairs:,} pairs compared"
        + f", {sides.left_out:,} left out since only one side ran them" * bool(sides.left_out)
        for sides in changes.compared.values()
    ]


def _totals(changes: Changes) -> str:
    counts = {name: len(items) for name, items in sections(changes).items()}
    return ", ".join(f"{n:,} {name}" for name, n in counts.items() if n or name != "unconfirmed")


def _pair(change: Change) -> str:
    return f"{change.torch_api} → {change.target_api or f'{change.target} (our recipe)'}"


def _finding(change: Change) -> str:
    return f"{change.kind} ({change.severity}): {change.when}" if change.kind else ""


def _importance(change: Change) -> tuple[bool, bool, int, str]:
    gravity = ("", *GRAVEST_FIRST).index(change.severity)
    return not change.fails, not change.regression, gravity, change.torch_api
