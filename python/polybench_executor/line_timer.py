"""For `polybench explain`: how often each line of a file runs, and for how long with its calls."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from time import perf_counter
from types import FrameType
from typing import Any

# As in harness/probes/probe.h.
PROBE_MARK = "probe: "


def print_lines_of(run: Callable[[], None], source: str) -> None:
    counts: Counter[int] = Counter()
    seconds: defaultdict[int, float] = defaultdict(float)
    line, since = 0, perf_counter()

    def trace(frame: FrameType, event: str, _: object) -> Any:
        nonlocal line, since
        if frame.f_code.co_filename != source:
            return None
        seconds[line] += perf_counter() - since
        caller = frame.f_back if event == "return" else frame
        line = caller.f_lineno if caller and caller.f_code.co_filename == source else 0
        counts[line] += event == "line"
        since = perf_counter()
        return trace

    sys.settrace(trace)
    try:
        run()
    finally:
        sys.settrace(None)
    print(f"{PROBE_MARK}run")
    for number, count in counts.items():
        print(f"{PROBE_MARK}line {number} {count} {seconds[number]}")
