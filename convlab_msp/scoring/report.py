"""The scores as one self-contained HTML page. Everything that came from data is escaped."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from convlab_msp.scoring.scores import Judged

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.2rem } code { overflow-wrap: anywhere } .scroll { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .7rem; border-bottom: 1px solid #dde2e8; text-align: right; vertical-align: top }
th:first-child, td:first-child, details th, details td { text-align: left }
td { white-space: pre-line } summary { cursor: pointer; padding: .3rem 0 }
details td:last-child { min-width: 22rem }
svg { width: 100%; max-width: 44rem; font-size: 12px } rect { fill: #2f6fb7 }
"""


def html_report(summary: dict[str, Any], worst: Iterable[Judged]) -> str:
    low, high = summary["interval"]
    overall = [(name.replace("_", " "), _percent(summary[name])) for name in summary if name.startswith("slot_")]
    columns = ("tp", "tn", "fp", "fn", "plfp", "precision", "recall", "f1")
    slots = [
        (name, *(_percent(row[column]) if isinstance(row[column], float) else row[column] for column in columns))
        for name, row in summary["slots"].items()
    ]
    inheritance = {name.replace("_", " "): count for name, count in summary["inheritance"].items()}
    by_turn = {
        f"turn {row['turn']} (n = {row['turns']})": row["joint_goal_accuracy"] for row in summary["by_turn"][:30]
    }
    sections = {
        "Slots overall": _table(("score", "%"), overall),
        "Joint accuracy by domain": _bars(summary["domains"], rates=True),
        "Joint accuracy by turn": _bars(by_turn, rates=True),
        "Kept errors, revisions and indirect mentions": _bars(inheritance, rates=False),
        "Each slot": _table(("slot", *columns), slots),
        "The worst dialogues": "".join(map(_dialogue, sorted(worst, reverse=True)))
        or "<p>No dialogue has an error.</p>",
    }
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<title>Tracking report</title><style>{_STYLE}</style>"
        f"<h1>Joint goal accuracy {_percent(summary['joint_goal_accuracy'])}</h1>"
        f"<p>95% interval {_percent(low)} to {_percent(high)}, over {summary['dialogues']} dialogues.<br>"
        f"<code>{escape(summary['signature'])}</code></p>"
        + "".join(f"<h2>{title}</h2>{body}" for title, body in sections.items())
        + "</html>\n"
    )


def _percent(rate: float) -> str:
    return f"{100 * rate:.1f}"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    head = "".join(f"<th>{escape(name)}</th>" for name in header)
    body = "".join("<tr>" + "".join(f"<td>{escape(str(cell))}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<div class="scroll"><table><tr>{head}</tr>{body}</table></div>'


def _bars(values: dict[str, float], rates: bool) -> str:
    longest = 1 if rates else max(*values.values(), 1)
    bars = "".join(
        f'<g transform="translate(0 {22 * row})"><text x="172" y="14" text-anchor="end">{escape(name)}</text>'
        f'<rect x="180" y="2" width="{400 * value / longest:.1f}" height="16"/>'
        f'<text x="{186 + 400 * value / longest:.1f}" y="14">{_percent(value) if rates else value}</text></g>'
        for row, (name, value) in enumerate(values.items())
    )
    return f'<svg viewBox="0 0 640 {22 * len(values)}">{bars}</svg>'


def _dialogue(judged: Judged) -> str:
    rows = [
        (
            number,
            turn.system,
            turn.user,
            "\n".join(
                f"{'/'.join(key)}: {state.get(key, '(empty)')}, labelled {(turn.state or {}).get(key, '(empty)')}"
                for key in wrong
            ),
        )
        for number, (turn, state, wrong) in enumerate(
            zip(judged.dialogue.turns, judged.predicted, judged.wrong, strict=True), 1
        )
    ]
    return (
        f"<details><summary>{escape(judged.dialogue.id)}: {judged.errors} wrong values</summary>"
        f"{_table(('turn', 'system', 'user', 'wrong'), rows)}</details>"
    )
