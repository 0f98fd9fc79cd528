"""What holds for every kernel."""

import csv
import hashlib
import shutil
import subprocess

import pytest

from product import BUILD, FOLDERS, ROOT, each_type, has_gpu, opencl_devices, results

with (ROOT / "tests/dumps.tsv").open() as table:
    DUMPS = [tuple(row.values()) for row in csv.DictReader(table, delimiter="\t")]
MUTANTS = sorted((ROOT / "tests/mutants").glob("*/*.cpp"))
each_kernel = pytest.mark.parametrize("kernel", FOLDERS)


def compile_classic(kernel, *flags, compiler="gcc"):
    folder = FOLDERS[kernel]
    command = [compiler, "-I", ROOT / "utilities", "-I", folder, folder / f"{kernel}.c", *flags]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    built = tmp_path_factory.mktemp("library") / "polybench.o"
    source = ROOT / "utilities/polybench.c"
    subprocess.run(["gcc", "-O2", "-I", source.parent, "-c", source, "-o", built], check=True)
    return built


def dump_of(kernel, library, folder, *flags):
    program = folder / "program"
    options = ["-O2", "-ffp-contract=off", "-Wall", "-Wextra", "-Wno-unknown-pragmas", "-Werror"]
    built = compile_classic(
        kernel, library, *options, "-DPOLYBENCH_DUMP_ARRAYS", *flags, "-lm", "-o", program
    )
    assert built.returncode == 0, built.stderr
    return subprocess.run([program], capture_output=True, check=True).stderr


@pytest.mark.parametrize(
    ("kernel", "dataset", "digest"), DUMPS, ids=[f"{d[0]}-{d[1]}" for d in DUMPS]
)
def test_the_dump_is_that_of_polybench_4_2_1(kernel, dataset, digest, library, tmp_path):
    dump = dump_of(kernel, library, tmp_path, f"-D{dataset}_DATASET")
    assert hashlib.sha256(dump).hexdigest() == digest


@each_kernel
def test_options_of_layout_leave_the_dump_as_it_is(kernel, library, tmp_path):
    def dump(*options):
        flags = ["-Wno-unused-parameter", *(f"-DPOLYBENCH_{option}" for option in options)]
        return dump_of(kernel, library, tmp_path, "-std=c99", "-O1", "-DMINI_DATASET", *flags)

    plain = dump()
    assert plain.startswith(b"==BEGIN DUMP_ARRAYS==\n")
    assert dump("USE_C99_PROTO", "USE_RESTRICT", "PADDING_FACTOR=3") == plain
    assert dump("STACK_ARRAYS", "USE_SCALAR_LB") == plain


@each_kernel
def test_the_classic_program_counts_the_operations_that_the_harness_does(kernel, library, tmp_path):
    spy = tmp_path / "spy.c"
    spy.write_text(
        "#include <polybench.h>\n#include <stdio.h>\n__attribute__((destructor)) void tell(void) "
        '{ fprintf(stderr, "%f", polybench_program_total_flops); }'
    )
    told = dump_of(kernel, library, tmp_path, spy, "-O0", "-DMINI_DATASET").split(b"\n")[-1]
    [result] = results("check", kernel, "--dataset", "MINI", "--variant", "seq")
    assert float(told) == pytest.approx(result["operations"])


@each_kernel
def test_int_is_a_compile_error_where_it_makes_no_sense(kernel):
    built = compile_classic(kernel, "-DDATA_TYPE_IS_INT", "-fsyntax-only")
    assert ("int makes no sense" in built.stderr) == (kernel not in ("floyd-warshall", "nussinov"))


def test_sizes_and_type_can_be_set_alone(library, tmp_path):
    dump = dump_of("atax", library, tmp_path, "-DMINI_DATASET", "-DN=3", "-DDATA_TYPE=float")
    assert len(dump.splitlines()[2].split()) == 3


@each_kernel
@pytest.mark.skipif(not shutil.which("clang-19"), reason="needs clang 19 with Polly")
def test_polly_finds_a_scop_in_the_kernel(kernel):
    polly = ["-O3", "-DPOLYBENCH_TIME", "-mllvm", "-polly", "-mllvm", "-polly-optimizer=none"]
    flags = [*polly, "-mllvm", "-polly-code-generation=none", "-Rpass-analysis=polly-scops"]
    built = compile_classic(kernel, *flags, "-S", "-o", "/dev/null", compiler="clang-19")
    lines = (FOLDERS[kernel] / f"{kernel}.c").read_text().splitlines()
    nest = range(lines.index("#pragma scop") + 1, lines.index("#pragma endscop") + 2)
    remarks = [line.split(":") for line in built.stderr.splitlines() if ": remark: SCoP" in line]
    assert any(int(r[1]) in nest and "ends here." in r[4] for r in remarks), built.stderr


def test_benchmark_list_names_every_classic_program():
    assert len(FOLDERS) >= 32
    listed = (ROOT / "utilities/benchmark_list").read_text().splitlines()
    expected = [f"./{folder.relative_to(ROOT)}/{name}.c" for name, folder in FOLDERS.items()]
    assert sorted(listed) == sorted(expected)


WITH_YARDSTICKS = {
    *("correlation", "covariance", "gemm", "gemver", "gesummv", "symm", "syr2k", "syrk", "trmm"),
    *("2mm", "3mm", "atax", "bicg", "doitgen", "mvt", "cholesky", "lu", "ludcmp", "trisolv"),
}


def variants_of(kernel: str) -> set[str]:
    names = {"seq", "openmp-simple", "openmp", "cuda-simple", "cuda", "opencl"}
    if kernel in WITH_YARDSTICKS:
        names |= {"blas", "mkl", "cublas"}
    return names | ({"starpu"} if kernel in ("gemm", "cholesky", "lu") else set())


def has_package(*names: str) -> bool:
    return any(subprocess.run(["pkg-config", name]).returncode == 0 for name in names)


@pytest.fixture(scope="module")
def must_run() -> set[str]:
    """The variants that this machine has all it needs for. The others may be skipped."""
    names = {"seq", "openmp-simple", "openmp"}
    if has_package("openblas") and has_package("lapacke"):
        names.add("blas")
    if has_package("starpumpi-1.3", "starpumpi-1.4") and has_package("mpi-c"):
        names.add("starpu")
    if opencl_devices():
        names.add("opencl")
    if has_gpu() and shutil.which("nvcc"):
        names |= {"cuda-simple", "cuda", "cublas"}
    return names


def assert_all_pass_check(kernel, variants, must_run, *options):
    found = results("check", kernel, "--variant", ",".join({"seq", *variants}), *options)

    def passed_cases(variant):
        passed = [r for r in found if (r["variant"], r["status"]) == (variant, "ok")]
        return {(result["type"], *result["sizes"].values()) for result in passed}

    assert variants <= {result["variant"] for result in found}
    assert len(passed_cases("seq")) >= 15
    for variant in variants & must_run:
        assert passed_cases(variant) == passed_cases("seq"), variant


SLOW_ON_A_CPU = {"opencl", "starpu"}


@each_kernel
def test_every_quick_variant_passes_check(kernel, must_run):
    assert_all_pass_check(kernel, variants_of(kernel) - SLOW_ON_A_CPU, must_run)


@each_kernel
@each_type
def test_every_slow_variant_passes_check(kernel, types, must_run):
    assert_all_pass_check(kernel, variants_of(kernel) & SLOW_ON_A_CPU, must_run, "--type", types)


def test_no_back_end_was_left_out_because_it_does_not_compile():
    assert (BUILD / "backends/openmp.so").exists()
    assert [note.read_text() for note in BUILD.glob("backends/*.skipped")] == []


@pytest.mark.parametrize("file", MUTANTS, ids=lambda file: f"{file.parent.name}-{file.stem}")
def test_a_mutant_is_wrong(file):
    options = ["--dataset", "MINI", "--type", "float,double", "--variant", file.stem]
    found = results("run", file.parent.name, *options, "--with", file, status=1)
    assert {result["status"] for result in found} == {"wrong"}


def test_adi_without_fma_is_right_on_a_large_grid_with_few_steps():
    options = ["--size", "N=2000,TSTEPS=2", "--variant", "seq,openmp", "--cflags=-ffp-contract=off"]
    assert [result["status"] for result in results("check", "adi", *options)] == ["ok", "ok"]


@each_kernel
@pytest.mark.full
def test_correct_code_passes_under_fast_math(kernel):
    options = ["--dataset", "MINI,SMALL,MEDIUM,LARGE", "--type", "float,double", "--variant", "seq"]
    found = results("check", kernel, *options, "--cflags=-ffast-math")
    assert {("-ffast-math" in r["compiled_with"], r["status"]) for r in found} == {(True, "ok")}


@pytest.mark.full
def test_the_gemm_core_is_right_under_ubsan():
    options = ["--variant", "seq", "--cxxflags=-O1 -fsanitize=undefined -fno-sanitize-recover=all"]
    found = results("check", "gemm", *options, "--with", FOLDERS["gemm"] / "openmp.cpp")
    assert {result["status"] for result in found if result["variant"] != "seq"} == {"ok"}


@pytest.mark.full
def test_an_array_of_over_two_to_the_31_elements():
    available = int(next(line for line in open("/proc/meminfo") if "Available" in line).split()[1])  # noqa: SIM115
    if available < 30e6:
        pytest.skip("needs 30 GB of memory")
    options = ["--size", "M=46400,N=46400", "--type", "float", "--threads", 4]
    passed = {r["variant"] for r in results("check", "atax", *options) if r["status"] == "ok"}
    assert passed >= {"seq", "openmp-simple", "openmp"}


@pytest.mark.full
def test_a_slow_seq_gives_way_to_parallel_references():
    found = results("check", "gemm", "--dataset", "HUGE")
    assert "would take over 30 s" in found[0]["reason"]
    assert "openmp" in {result["variant"] for result in found if result["status"] == "ok"}
    for result in found[1:]:
        assert result["status"] == "skipped" or result["reference"] not in (
            "seq",
            result["variant"],
        )
