"""Measures what undo costs with a 1 GiB frame in a real ipykernel.

Run from the repository's root: `python -m bench.undo`. Times include the round trips to the
kernel. It fails if a target is missed, which on pandas 2 is expected.
"""

from __future__ import annotations

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from kernel.tests.live import PythonKernel

MEMORY = 2 << 30
FRAME_MIB = 1024
SETUP = """
import numpy as np, pandas as pd
df = pd.DataFrame(np.random.default_rng(0).random((16, 1 << 23)).T).add_prefix("c")
"""
UNTOUCHED = "total = sum(range(1000))"
STEPS = [
    "mean = df.c0.mean()",
    "df.drop(columns='c1', inplace=True)",
    "df['margin'] = df.c0 - df.c1",
    "df.loc[df.c0 > 0.5, 'c2'] = 0",
    "df.iloc[0] = 0",
    "df = df[df.c0 > 0.1]",
    "del df",
]
CHECKSUM = "print(df.shape, [df[name].to_numpy().sum() for name in df])"


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def resident_mib(kernel: PythonKernel) -> float:
    return float(psutil.Process(kernel.manager.provisioner.pid).memory_info().rss) / (1 << 20)


def processor_ms(kernel: PythonKernel) -> float:
    """Unlike elapsed time, this hardly depends on what else the machine is doing."""
    times = psutil.Process(kernel.manager.provisioner.pid).cpu_times()
    return float(times.user + times.system) * 1000


def take_step(kernel: PythonKernel, step: str, code: str) -> tuple[float, float]:
    """The time that recording adds, and the memory added while the snapshot is held."""
    resident = resident_mib(kernel)
    before = milliseconds(lambda: kernel.call("undo.begin", step=step, cells=[code], memory=MEMORY))
    kernel.run(code)
    during = resident_mib(kernel)
    after = milliseconds(lambda: kernel.call("undo.end", step=step))
    return before + after, max(during, resident_mib(kernel)) - resident


def undo(kernel: PythonKernel, step: str) -> float:
    def plan_and_undo() -> None:
        kernel.call("undo.plan", steps=[step])
        kernel.call("undo.undo", steps=[step], step=f"undo {step}", overwrite=[], memory=MEMORY)

    return milliseconds(plan_and_undo)


def measure(kernel: PythonKernel) -> bool:
    kernel.run(SETUP)
    original = kernel.run(CHECKSUM)
    print("pandas", kernel.run("print(pd.__version__)"))
    print("| Step | Recording | Added memory | Plan and undo |\n|---|---|---|---|")
    first, _ = take_step(kernel, "first", UNTOUCHED)
    used = processor_ms(kernel)
    times, sizes = zip(*(take_step(kernel, str(n), UNTOUCHED) for n in range(20)), strict=True)
    used = (processor_ms(kernel) - used) / len(times)
    extra = statistics.median(times)
    print(f"| The first step, which installs the helpers | {first:.0f} ms | | |")
    print(f"| `{UNTOUCHED}` (median of 20) | {extra:.0f} ms | {max(sizes):.1f} MiB | |")
    print(f"| The same, in the kernel's processor time (mean) | {used:.0f} ms | | |")
    met = extra < 50 and max(sizes) < FRAME_MIB / 100
    for code in STEPS:
        # A cap of zero drops the earlier steps, whose copies would count against this one.
        kernel.call("undo.begin", step="clear", cells=[], memory=0)
        recording, size = take_step(kernel, code, code)
        undoing = undo(kernel, code)
        if kernel.run(CHECKSUM) != original:
            raise AssertionError(f"{code} was not undone")
        print(f"| `{code}` | {recording:.0f} ms | {size:.0f} MiB | {undoing:.0f} ms |")
        met &= undoing < 1000
    return met


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        kernel = PythonKernel(Path(folder))
        try:
            met = measure(kernel)
        finally:
            kernel.close()
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main()
