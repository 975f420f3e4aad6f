"""Puts sound and faulty memories through the exam, and times the marking of a class.

    python -m benchmarks.exam [--seeds N] [--rules NAME ...] [--students N]

A fault is caught if `diagnose --check --rules NAME` would fail it.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from htm.runs import traces
from tests.htm.runs.exam import mutants


def mutation(rules: str, seeds: range) -> None:
    sound = [mutants.marked(rules, seed) for seed in seeds]
    whole = sum(mark.passes and not mark.found.unexercised for mark in sound)
    left_open = sorted({name for mark in sound for name in mark.found.undetermined})
    print(f"{rules}: {whole} of {len(sound)} sound pass, all rules exercised. Open: {left_open}")
    kinds = {
        "switches": mutants.other_switches(rules),
        "values": mutants.other_values(),
        "bugs": mutants.bugs(),
    }
    for kind, changes in kinds.items():
        caught = named = 0
        for change in changes:
            found = [mutants.marked(rules, seed, **change) for seed in seeds]
            missed = sum(each.passes for each in found)
            caught += len(seeds) - missed
            named += sum(mutants.is_named(each.found, change) for each in found)
            if missed:
                print(f"    missed {missed} times: {change}")
        total = len(changes) * len(seeds)
        print(f"  {len(changes)} {kind}: {caught} of {total} caught, {named} named", flush=True)


def marking(students: int) -> None:
    """Every other student has a fault."""
    faults = [*mutants.bugs(), *mutants.other_switches("nupic"), *mutants.other_values()]
    with tempfile.TemporaryDirectory() as folder:
        for student in range(students):
            change = faults[student // 2 % len(faults)] if student % 2 else {}
            case = mutants.sat("nupic", student, **change)
            Path(folder, f"{student}.json.gz").write_bytes(traces.to_bytes([case]))
        command = [sys.executable, "-m", "explorer", "diagnose", folder, "--rules", "nupic"]
        table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds, megabytes = used.ru_utime + used.ru_stime, used.ru_maxrss / 1024
    print(f"{table.splitlines()[-1]} {seconds:.0f} CPU seconds, {megabytes:.0f} MB at the peak.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--rules", nargs="*", default=["nupic", "htmcore"])
    parser.add_argument("--students", type=int, default=120)
    options = parser.parse_args()
    for name in options.rules:
        mutation(name, range(options.seeds))
    if options.students:
        marking(options.students)
