"""Results as records, as a DataFrame, and as a table or a figure in a notebook."""

import html
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from .report.table import Table, as_text
from .report.text import UsageError, seconds_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from .report.model import ResultsFile


class PolybenchError(Exception):
    """The program is missing or has refused the request, or a file holds no results."""


@dataclass(frozen=True)
class Record:
    """One variant on one case. Only a right result has times, which are medians in seconds."""

    kernel: str
    variant: str
    type: str
    dataset: str
    sizes: dict[str, int]
    threads: int | None
    device: str
    status: str
    reason: str
    seconds: float | None
    device_seconds: float | None
    seconds_with_copies: float | None
    operations: float
    compulsory_bytes: float
    share_of_limit: float | None
    #: How it was built and timed, and its notes.
    method: dict[str, str]


class Results(Sequence[Record]):
    def __init__(self, files: Sequence["ResultsFile"]) -> None:
        self._files = list(files)
        self._records = [
            Record(
                it.case.kernel,
                it.variant,
                it.case.type,
                it.dataset,
                dict(it.case.sizes),
                it.threads or None,
                it.device,
                it.status,
                it.reason,
                it.seconds.value if it.seconds else None,
                it.device_seconds.value if it.device_seconds else None,
                it.with_copies,
                it.operations,
                it.compulsory_bytes,
                it.share_of_limit,
                it.method,
            )
            for file in files
            for it in file.results
        ]

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> list[Record]: ...
    def __getitem__(self, index: int | slice) -> Record | list[Record]:
        return self._records[index]

    def __len__(self) -> int:
        return len(self._records)

    def to_pandas(self) -> Any:
        """A row for each record, with a column for each size."""
        import pandas

        return pandas.DataFrame(
            {name: value for name, value in asdict(it).items() if not isinstance(value, dict)}
            | it.sizes
            for it in self
        )

    def figure(self, baseline: str | None = None) -> "Figure":
        """The report's first figure of speed-ups, by default over the run's own baseline."""
        from .report.report import drawn, sections_of
        from .report.study import Study

        try:
            study = Study(self._files, [it for f in self._files for it in f.results], baseline)
        except UsageError as error:
            raise PolybenchError(str(error)) from None
        charts = [it for part in sections_of(study) if part.name == "speedup" for it in part.charts]
        if not charts:
            raise PolybenchError("a figure needs the times of the baseline and of another variant")
        return drawn(charts[0])

    def _table(self) -> Table:
        def time_of(seconds: float | None) -> str:
            return seconds_text(seconds) if seconds else ""

        rows = (
            {
                "kernel": it.kernel,
                "sizes": it.dataset or " ".join(f"{name}={n}" for name, n in it.sizes.items()),
                "type": it.type,
                "variant": it.variant,
                "threads": str(it.threads or ""),
                "status": it.status,
                "time": time_of(it.seconds),
                "GPU kernel": time_of(it.device_seconds),
                "with copies": time_of(it.seconds_with_copies),
                "reason": it.reason,
            }
            for it in self
        )
        return Table.of("results", "Results", rows)

    def __repr__(self) -> str:
        return as_text(self._table())

    def _repr_html_(self) -> str:
        def row_of(cells: list[str], tag: str) -> str:
            style = 'style="text-align: left; white-space: pre-wrap"'
            return (
                "<tr>"
                + "".join(f"<{tag} {style}>{html.escape(c)}</{tag}>" for c in cells)
                + "</tr>"
            )

        table = self._table()
        rows = [row_of(table.header, "th"), *(row_of(row, "td") for row in table.rows)]
        # These classes keep a notebook from reading a pair of dollars as a formula.
        return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(rows)}</table>'


def load(*files: str | PathLike[str]) -> Results:
    """Reads what `polybench run --output FILE.json` has written."""
    from .report.reading import read_results

    try:
        return Results([read_results(Path(file)) for file in files])
    except UsageError as error:
        raise PolybenchError(str(error)) from None
