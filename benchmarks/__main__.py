"""Run the benchmarks and print one Markdown table for each topic."""

import argparse
import importlib
import pkgutil
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import Row, empty_cache

TOPICS = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if "\ndef rows(" in Path(__file__).with_name(f"{module.name}.py").read_text(encoding="utf-8")
]


def amount(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    if unit == "s" and value < 1:
        value, unit = value * 1e3, "ms"
    elif unit == "B":
        value, unit = (value / 1e9, "GB") if value >= 1e9 else (value / 1e6, "MB")
    return f"{value:,.0f} {unit}".strip() if value >= 100 else f"{value:.3g} {unit}".strip()


def line(row: Row) -> str:
    sign = "≥" if row.higher_is_better else "≤"
    target = "" if row.met is None else f"{sign} {amount(row.target, row.unit)}" + ("" if row.met else " **missed**")
    peer = f"{row.peer}: {amount(row.peer_value, row.unit)}" if row.peer else ""
    advantage = "" if row.advantage is None else f"{row.advantage:,.1f}×"
    return f"| {row.task} | {row.data} | {amount(row.value, row.unit)} | {target} | {peer} | {advantage} |"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", help=f"any of {', '.join(TOPICS)}; all by default")
    topics = parser.parse_args().topics or TOPICS
    if unknown := set(topics) - set(TOPICS):
        parser.error(f"no such topic: {', '.join(sorted(unknown))}")
    if len(topics) > 1:
        # A process each, so that one topic's imports and memory do not colour the next.
        return max(subprocess.run([sys.executable, "-m", "benchmarks", topic]).returncode for topic in topics)
    print(f"\n### {topics[0]}\n\n| task | data | weaktie | target | peer | advantage |\n|---|---|---|---|---|---|")
    with empty_cache():
        for row in importlib.import_module(f"benchmarks.{topics[0]}").rows():
            print(line(row), flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
