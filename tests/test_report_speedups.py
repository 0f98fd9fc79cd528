"""The report's answer, its means, and the figures for papers."""

import itertools
import re

import matplotlib.style
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from made_up_results import class_of_sixty, eight_toolchains, result, student_run, write
from polybench_lab.report import report, style
from polybench_lab.report.palette import looks_for
from polybench_lab.report.text import short_names
from test_report import column, drawn, sections_of

COMPILERS = {
    "gcc -O3": "gcc -O3",
    "gcc -O2": "gcc -O2",
    "gcc -floop-nest-optimize": "gcc -O3 -floop-nest-optimize",
    "clang-19 -O3": "/usr/bin/clang-19 -O3",
    "clang-19 -polly": "clang-19 -O3 -fopenmp -mllvm -polly -mllvm -polly-parallel",
}


@pytest.fixture
def sections(tmp_path):
    def of(*runs, **options):
        files = (write(tmp_path / f"run{n}.json", run) for n, run in enumerate(runs, start=1))
        return sections_of(*files, **options)

    return of


def times(variant, *seconds, **fields):
    """For the kernels a, b, c and so on. A status stands in place of a time."""
    return [
        result(variant, time, kernel=kernel, dataset="LARGE", **fields)
        if not isinstance(time, str)
        else result(variant, kernel=kernel, dataset="LARGE", status=time, **fields)
        for kernel, time in zip("abcdef", seconds, strict=False)
    ]


def means(found):
    table = found["speedup"].tables[0]
    return dict(zip(column(table, "variant"), column(table, "geometric mean"), strict=True))


def bars(axes):
    return [it for it in axes.patches if isinstance(it, Rectangle) and it.get_linewidth()]


def texts(artists):
    return [artist.get_text().strip() for artist in artists]


def test_bars_rise_from_one_on_a_log_scale_and_end_with_the_mean(sections):
    axes = drawn(sections(times("seq", 1, 1) + times("mine", 2, 1 / 32))["speedup"].charts[0])
    assert axes.get_yscale() == "log" and texts(axes.get_xticklabels()) == ["a", "b", "geomean"]
    assert [bar.get_y() + bar.get_height() for bar in bars(axes)] == pytest.approx([0.5, 32, 4])
    low, high = axes.lines[1].get_ydata()
    assert 0.48 < low < 0.5 < high < 0.52


def test_means_cover_the_same_kernels_and_gaps_are_marked(sections):
    found = sections(
        times("seq", 8, 8, 8, 8, 8)
        + times("pluto", 4, 1, "wrong", 0.01, 0.01)
        + times("polly", 2, 2, 0.01, "failed", "skipped")
        + times("rare", 1)
    )
    assert means(found) == {"pluto": "4.00×", "polly": "4.00×", "seq": "1.00×", "rare": ""}
    assert "rare has only 1 of 5 kernels" in found["summary"].findings[0].detail

    axes = drawn(found["speedup"].charts[0])
    assert texts(axes.figure.legends[0].texts)[3:] == ["wrong", "failed", "missing"]
    marks = [line.get_marker() for line in axes.lines if line.get_marker() != "None"]
    assert marks == ["o", "x", "o", "^", "o", "o", "o", "o"]
    assert [it.get_style() for it in axes.get_xticklabels()][1:3] == ["normal", "italic"]
    assert texts(drawn(found["heatmap"].charts[0]).texts) == [
        *("2.00", "4.00", "8.00"),
        *("8.00", "4.00", "–"),
        *("wrong", "800", "–"),
        *("800", "failed", "–"),
        *("800", "–", "–"),
        *("4.00", "4.00", "–"),
    ]


def test_scattered_failures_do_not_shrink_the_mean_to_one_kernel(sections):
    run = times("seq", 8, 8, 8, 8) + times("whole", 1, 2, 2, 4)
    for n in range(3):
        run += times(f"s{n}", *("wrong" if kernel == n else 1 for kernel in range(4)))
    assert means(sections(run)) == {"whole": "4.00×", "seq": "1.00×", "s0": "", "s1": "", "s2": ""}


def test_one_tool_gets_one_mean(sections):
    """Though it has threads on one kernel only, and its results are in two files."""
    baseline = times("seq", 8, 8, 8, provenance="same")
    first = baseline + times("polly", 4, provenance="one")
    second = baseline + times("polly", 4, 2, 1, threads=4, provenance="other")[1:]
    assert means(sections(first, second)) == {"polly": "4.00×", "seq": "1.00×"}


def test_two_runs_of_the_same_code_are_both_shown(sections):
    runs = (times("seq", seconds, seconds, provenance="same") for seconds in (2, 1))
    assert means(sections(*runs)) == {"seq (run2)": "2.00×", "seq (run1)": "1.00×"}


def test_a_result_that_is_wrong_at_the_most_threads_is_shown_as_wrong(sections):
    racy = times("mine", 1, 1, threads=1) + times("mine", 0.5, "wrong", threads=2)
    heat_map = drawn(sections(times("seq", 1, 1) + racy)["heatmap"].charts[0])
    assert texts(heat_map.texts) == ["2.00", "wrong", "2.00"]


def test_a_baseline_with_several_teams_does_not_change_the_winner(sections):
    teams = times("openmp", 8, 8, threads=1) + times("openmp", 2, 2, threads=4)
    found = sections(teams + times("blas", 1, 1, threads=4), baseline="OpenMP")
    assert means(found) == {"blas (4 threads)": "2.00×", "openmp (4 threads)": "1.00×"}


def test_five_compilers_get_five_names_and_colours(sections):
    runs = [times("seq", n, n, compiled_with=it) for n, it in enumerate(COMPILERS.values(), 1)]
    assert list(means(sections(*runs))) == list(COMPILERS)
    found = sections(times("blas", 1, 1), *runs)
    legend = drawn(found["speedup"].charts[0]).figure.legends[0]
    assert texts(legend.texts) == list(COMPILERS)
    assert len({patch.get_facecolor() for patch in legend.get_patches()}) == 5
    assert means(sections(*runs, baseline="clang-19 -O3"))["gcc -O3"] == "4.00×"


def test_versions_and_toolchains_name_a_build_too(sections):
    runs = [times("seq", n, n, compiler_version=f"gcc (Debian {n}-1) {n}.1") for n in (12, 14)]
    runs.append(times("seq", 20, 20, toolchain="pluto"))
    assert list(means(sections(*runs))) == ["gcc 12.1", "gcc 14.1", "pluto"]


def test_no_other_compiler_stands_in_for_a_failed_baseline(sections):
    found = sections(times("seq", 4, 4, "failed"), times("seq", 2, 2, 2, compiled_with="icx -O3"))
    assert means(found) == {"icx": "2.00×", "gcc": "1.00×"}
    assert "failed on c." in drawn(found["speedup"].charts[0]).figure.texts[0].get_text()


def test_no_two_series_share_a_colour_or_a_shortened_name():
    names = ["seq", "seq", "polly", *(f"{'x' * 40}{n}{'y' * 40}" for n in range(200))]
    assert len({look.colour for look in looks_for(names)}) == len(names)
    assert len(set(short := short_names(names[1:], 30))) == len(short)
    assert max(map(len, short)) <= 30


def test_a_class_is_ranked_in_one_figure(sections):
    (chart,) = sections(class_of_sixty())["speedup"].charts
    axes = drawn(chart)
    names = texts(axes.get_yticklabels())
    assert names[:2] == ["student-60", "student-59"] and len(set(names)) == 62
    values = dict(zip(names, texts(axes.texts), strict=True))
    assert [values[f"student-{n}"] for n in (14, 18, 50)] == ["failed", "wrong", "9.21×†"]


def test_the_answer(sections):
    fastest, gpu = sections(student_run())["summary"].findings
    assert fastest.headline == "cuda is fastest: 98.1× as fast as seq, without copies."
    assert "16.2× as fast as the next, mine" in fastest.detail and "chance" not in fastest.detail
    assert gpu.headline == "With copies, the GPU pays on 1 of 3 cases (LARGE)."
    assert "It pays on gemm. At MEDIUM it pays on 0 of 3." in gpu.detail
    close = sections(times("seq", 1) + times("mine", 0.999))
    assert "may be chance" in close["summary"].findings[0].detail
    assert list(close) == ["summary", "speedup", "machine", "results"]


@pytest.mark.parametrize("note", ["unguarded", "corrected", "handicap", "disturbed"])
def test_a_note_follows_a_time_into_every_speedup(sections, note):
    baseline = times("seq", 2, notes={note: "for this reason"}) + times("seq", 2, 2)[1:]
    found = sections(baseline + times("mine", 1, 1))
    assert texts(drawn(found["heatmap"].charts[0]).texts) == ["2.00†", "2.00", "2.00†"]
    assert all(note in it.headline + it.detail for it in found["summary"].findings)
    assert column(found["notes"].tables[0], "reason") == ["for this reason"]
    assert column(found["results"].tables[0], "time") == ["2.00 s†", "2.00 s", "1.00 s", "1.00 s"]


def long_names():
    kernels = [f"a-kernel-of-my-own-with-a-long-name-{n}" for n in range(3)]
    names = [f"{'a-long-folder/' * 6}{n}/{'a-long-file-' * 4}{n}.cpp" for n in range(3)]
    return [result(v, 30.0**-n, kernel=k) for k in kernels for n, v in enumerate(names)]


@pytest.mark.parametrize(
    ("run", "width", "expected"),
    [
        (student_run, None, [3.33, 3.33]),
        (eight_toolchains, None, [7, 3.33]),
        (eight_toolchains, 3.33, [3.33, 3.33]),
        (class_of_sixty, 3.33, [3.33]),
        (long_names, 3.33, [3.33, 3.33]),
    ],
)
def test_figures_fit_a_paper_with_all_their_text(sections, run, width, expected):
    found = sections(run(), width=width)
    charts = [found[name].charts[0] for name in ("speedup", "heatmap") if name in found]
    for chart, inches in zip(charts, expected, strict=True):
        with matplotlib.style.context(style.SETTINGS):
            chart.draw(figure := Figure(dpi=300))
            box = figure.get_tightbbox(FigureCanvasAgg(figure).get_renderer())
        assert figure.get_figwidth() == inches and figure.get_figheight() < 9
        assert " of " not in chart.title
        assert box.x0 >= 0 and box.x1 <= inches, chart.title
        assert box.y0 >= 0 and box.y1 <= figure.get_figheight(), chart.title


def test_any_number_of_kernels_and_variants_has_all_its_bars(sections):
    for kernels, variants in itertools.product((2, 9, 23), (1, 12)):
        run = [result(f"v{v}", kernel=f"k{k}") for k in range(kernels) for v in range(variants + 1)]
        charts = sections(run, width=2.5)["speedup"].charts
        shown = [
            (bar, axes) for it in charts for axes in drawn(it).figure.axes for bar in bars(axes)
        ]
        assert len(shown) == (kernels + len(charts)) * variants
        assert all(0 < bar.get_x() < axes.get_xlim()[1] - bar.get_width() for bar, axes in shown)


def test_a_pdf_has_the_size_of_a_column_and_its_fonts(sections):
    files, _ = report.render(sections(student_run())["speedup"].charts[0], ["pdf"])
    points = re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", files["pdf"]).group(1)
    assert float(points) == pytest.approx(3.33 * 72)
    assert b"/FontFile2" in files["pdf"] and b"/Type3" not in files["pdf"]
