"""`polybench report`: gathers the sections, and writes the page and the files beside it."""

import base64
import io
import warnings
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import jinja2
import matplotlib.style
from matplotlib.figure import Figure

from . import style
from .comparison import comparisons_of
from .model import STATUSES, Result, ResultsFile
from .output import folder_beside, require_replaceable, write_report
from .reading import read_results
from .section import Chart, Section
from .sections.burn import burn_section
from .sections.counters import counter_section
from .sections.explanations import explanation_sections
from .sections.limits import roofline_section, share_section
from .sections.record import fault_section, machine_section, note_section, result_section
from .sections.scaling import rank_section, thread_section
from .sections.sizes import size_section
from .sections.speedups import heat_map_section, speedup_section
from .sections.summary import summary_section
from .sections.transfers import transfer_section
from .study import Study
from .table import WRITERS
from .text import UsageError, counted, listed, printable
from .tips import Place, places_in

#: Of one section. It bounds the time of a report; tables are never cut.
MOST_FIGURES = 8
FIGURE_SECTIONS = (
    size_section,
    thread_section,
    rank_section,
    transfer_section,
    roofline_section,
    share_section,
    counter_section,
)
FILTERS: dict[str, Callable[[Result], str]] = {
    "kernel": lambda result: result.case.kernel,
    "variant": lambda result: result.variant,
    "dataset": lambda result: result.dataset,
    "type": lambda result: result.case.type,
}
#: Without dates, the same results give the same files.
NO_DATE = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


class Image(NamedTuple):
    """A chart as the page shows it."""

    svg: str
    pixels: int
    tips: list[Place]
    #: Where it also is.
    files: list[str]


def read_all(paths: list[Path]) -> list[ResultsFile]:
    paths = list({path.absolute(): path for path in paths}.values())
    names = Counter(path.name for path in paths)
    return [
        read_results(path, path.name if names[path.name] == 1 else None, may_be_burn=True)
        for path in paths
    ]


def chosen_results(files: list[ResultsFile], options: Namespace) -> list[Result]:
    results = [result for file in files for result in file.results]
    for option, name_of in FILTERS.items():
        if asked := [name.lower() for name in getattr(options, option) or ()]:
            known = {name_of(result).lower(): name_of(result) for result in results}
            if unknown := [name for name in asked if name not in known]:
                choice = listed(filter(None, known.values()), 40) or "none"
                raise UsageError(f"no result has the {option} '{unknown[0]}'; there are: {choice}")
            results = [result for result in results if name_of(result).lower() in asked]
    return results


def sections_of(study: Study, width: float | None = None) -> list[Section]:
    comparisons = comparisons_of(study)
    sections = [
        summary_section(study, comparisons),
        burn_section(study),
        *explanation_sections(study),
        speedup_section(study, comparisons, width),
        heat_map_section(comparisons, width),
        fault_section(study),
        note_section(study),
        *(section_of(study) for section_of in FIGURE_SECTIONS if study.timed),
        machine_section(study),
        result_section(study),
    ]
    for section in sections:
        section.tables = [table for table in section.tables if table.rows]
        if len(section.charts) > MOST_FIGURES:
            section.paragraphs.append(
                f"These are the first {MOST_FIGURES} of {len(section.charts)} figures. For the "
                "others, narrow the report with --kernel, --variant, --dataset or --type."
            )
            del section.charts[MOST_FIGURES:]
    return [it for it in sections if it.findings or it.paragraphs or it.tables]


class NotebookFigure(Figure):
    """It shows in a notebook without pyplot."""

    def _repr_png_(self) -> bytes:
        self.savefig(stream := io.BytesIO(), format="png", dpi=200)
        return stream.getvalue()


@contextmanager
def own_style() -> Iterator[None]:
    with matplotlib.style.context(["default", style.SETTINGS]), warnings.catch_warnings():
        # A name in a script that the font lacks shows as boxes; the tables have it right.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def drawn(chart: Chart) -> Figure:
    with own_style():
        chart.draw(figure := NotebookFigure())
    return figure


def render(chart: Chart, formats: list[str]) -> tuple[dict[str, bytes], Image]:
    files = {}
    with own_style():
        figure = drawn(chart)
        # Left to savefig, this would cost one more drawing for each format.
        if layout := figure.get_layout_engine():
            layout.execute(figure)
            figure.set_layout_engine(None)
        for name in dict.fromkeys(["svg", *formats]):
            stream = io.BytesIO()
            metadata = {"Title": chart.title, **NO_DATE[name]}
            dots_an_inch = 300 if chart.is_for_print else 150
            figure.savefig(stream, format=name, metadata=metadata, dpi=dots_an_inch)
            files[name] = stream.getvalue()
    pixels = round(figure.get_figwidth() * (160 if chart.is_for_print else 106))
    image = Image(base64.b64encode(files["svg"]).decode(), pixels, places_in(figure), [])
    return {name: files[name] for name in formats}, image


def page_text(study: Study, title: str, sections: list[Section], images: dict[Chart, Image]) -> str:
    statuses = Counter(result.status for result in study.results)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html").render(
        title=printable(title),
        devices=dict.fromkeys(
            name
            for file in study.files
            for it in file.machines
            for name in (it.host, *it.gpus.values())
        ),
        files=listed(file.name for file in study.files),
        left_out=sum(len(file.results) for file in study.files) - len(study.results),
        statuses={status: statuses[status] for status in STATUSES},
        has_results=any(file.results for file in study.files),
        has_times=bool(study.timed),
        sections=sections,
        images=images,
    )


def report(options: Namespace) -> int:
    page: Path = options.output
    if page.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"--output needs a name that ends in .html, not '{page}'")
    if page.exists() and any(path.exists() and page.samefile(path) for path in options.files):
        raise UsageError(f"'{page}' is one of the files to read: choose another --output")
    require_replaceable(page)
    files = read_all(options.files)
    study = Study(files, chosen_results(files, options), options.baseline)
    sections = sections_of(study, options.figure_width)

    folder = folder_beside(page)
    images: dict[Chart, Image] = {}
    beside: dict[str, bytes] = {}
    for section in sections:
        for number, chart in enumerate(section.charts, start=1):
            rendered, images[chart] = render(chart, options.figures)
            for ending, data in rendered.items():
                name = f"{section.name}-{number}.{ending}"
                beside[name] = data
                images[chart].files.append(printable(f"{folder.name}/{name}"))
        for table in section.tables:
            beside |= {
                f"{table.name}.{name}": WRITERS[name](table).encode() for name in options.tables
            }

    write_report(page, page_text(study, options.title, sections, images), beside)
    faults = sum(result.is_faulty for result in study.results)
    print(
        printable(
            f"Wrote {page}: {counted(len(study.results), 'result')}, {faults} wrong or failed, "
            + counted(len(images), "figure")
            + (f"; more in {folder}/" if beside else "")
        )
    )
    return 0
