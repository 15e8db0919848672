"""500 simulated dialogues through MSP, against the same goals with gold acts."""

from benchmarks.measuring import COMMAND, process_seconds, report


def run() -> None:
    gold, msp = (
        process_seconds(*COMMAND, "simulate", name, "--dialogues", "500") for name in ("oracle_rule", "msp_rule")
    )
    report("500 dialogues with gold acts", f"{gold:.0f} s")
    report("500 dialogues through MSP", f"{msp:.0f} s, {msp / gold:.2f} times as long")
