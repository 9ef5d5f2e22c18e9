"""Measures the time and the memory that undo costs in a real ipykernel.

Run from the repository's root: `python -m bench.undo`. It fails if a target is missed, which on
pandas 2 is expected.
"""

from __future__ import annotations

import contextlib
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from kernel.tests.live import PythonKernel

MEMORY = 2 << 30
LARGE_MIB = 1024
LARGE = """
import numpy as np, pandas as pd
df = pd.DataFrame(np.random.default_rng(0).random((16, 1 << 23)).T).add_prefix("c")
"""
UNTOUCHED = "total = sum(range(1000))"
SINGLE_STEPS = [
    "mean = df.c0.mean()",
    "df.drop(columns='c1', inplace=True)",
    "df.loc[df.c0 > 0.5, 'c2'] = 0",
    "df.iloc[0] = 0",
    "df = df[df.c0 > 0.1]",
    "del df",
]
# 244 MiB.
ANALYSED = """
import numpy as np, pandas as pd
df = pd.DataFrame(np.random.default_rng(0).random((8, 4_000_000)).T).add_prefix("c")
"""
ANALYSIS = [
    "df = df[df.c0 > 0.01]",
    "df = df.sort_values('c1')",
    "df = df.round(6)",
    "df = df.reset_index(drop=True)",
    "df = df.clip(0.001, 0.999)",
    "df['c2'] *= 100",
    "df = df * 2",
    "df = df.iloc[::-1].copy()",
]
CHECKSUM = "print(df.shape, df.index[0], [(df[c].iloc[0], df[c].to_numpy().sum()) for c in df])"
PEAK = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"


@contextlib.contextmanager
def kernel_with(setup: str, **env: str) -> Iterator[PythonKernel]:
    with tempfile.TemporaryDirectory() as folder:
        kernel = PythonKernel(Path(folder), **env)
        try:
            kernel.run(setup)
            yield kernel
        finally:
            kernel.close()


def resident_mib(kernel: PythonKernel) -> float:
    return float(psutil.Process(kernel.manager.provisioner.pid).memory_info().rss) / (1 << 20)


def peak_mib(kernel: PythonKernel) -> float:
    return int(kernel.run(PEAK)) / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def processor_ms(kernel: PythonKernel, work: Callable[..., object], *args: str) -> float:
    """Unlike elapsed time, this hardly depends on what else the machine is doing."""
    process = psutil.Process(kernel.manager.provisioner.pid)
    before = sum(process.cpu_times()[:2])
    work(kernel, *args)
    return float(sum(process.cpu_times()[:2]) - before) * 1000


def take_step(kernel: PythonKernel, code: str) -> None:
    kernel.call("undo.begin", step=code, cells=[code], memory=MEMORY)
    kernel.run(code)
    kernel.call("undo.end", step=code)


def undo(kernel: PythonKernel, code: str) -> None:
    kernel.call("undo.plan", steps=[code])
    kernel.call("undo.undo", steps=[code], step=f"undo {code}", overwrite=[], memory=MEMORY)


def check_undone(kernel: PythonKernel, code: str, expected: str) -> None:
    if kernel.run(CHECKSUM) != expected:
        raise AssertionError(f"{code} was not undone")


def measure_time(kernel: PythonKernel) -> bool:
    original = kernel.run(CHECKSUM)
    print("| Step | Step and recording | Memory added | Undo |\n|---|---|---|---|")
    print(f"| The first step | {processor_ms(kernel, take_step, UNTOUCHED):.0f} ms | | |")
    resident = resident_mib(kernel)
    mean = sum(processor_ms(kernel, take_step, f"{UNTOUCHED} + {n}") for n in range(20)) / 20
    added = resident_mib(kernel) - resident
    print(f"| `{UNTOUCHED}` (mean of 20) | {mean:.0f} ms | {added:.0f} MiB | |")
    for code in SINGLE_STEPS:
        resident = resident_mib(kernel)
        recording = processor_ms(kernel, take_step, code)
        size = resident_mib(kernel) - resident
        undoing = processor_ms(kernel, undo, code)
        check_undone(kernel, code, original)
        print(f"| `{code}` | {recording:.0f} ms | {size:.0f} MiB | {undoing:.0f} ms |")
    return mean < 50 and added < LARGE_MIB / 100


def measure_memory() -> bool:
    print("\n| Who runs the steps | At rest | Peak | After `del df` |\n|---|---|---|---|")
    with kernel_with(ANALYSED) as kernel:
        states = []
        for code in ANALYSIS:
            states.append(kernel.run(CHECKSUM))
            kernel.run(code)
        own, peak = resident_mib(kernel), peak_mib(kernel)
        print_row("The user", kernel, own, peak)
    met = True
    for label, limit in (("The agent", 0), ("The agent, with a limit of 1.5 GiB", 3 << 29)):
        with kernel_with(ANALYSED, MEM_LIMIT=str(limit)) as kernel:
            for code in ANALYSIS:
                take_step(kernel, code)
            resting, peak = resident_mib(kernel), peak_mib(kernel)
            for code, state in reversed(list(zip(ANALYSIS, states, strict=True))):
                undo(kernel, code)
                check_undone(kernel, code, state)
            print_row(label, kernel, resting, peak)
            met &= resting <= 2 * own
    return met


def print_row(label: str, kernel: PythonKernel, resting: float, peak: float) -> None:
    kernel.run("del df")
    print(f"| {label} | {resting:.0f} MiB | {peak:.0f} MiB | {resident_mib(kernel):.0f} MiB |")


def main() -> None:
    with kernel_with(LARGE) as kernel:
        print("pandas", kernel.run("print(pd.__version__)"))
        met = measure_time(kernel)
    met &= measure_memory()
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main()
