"""Files with `omp target` or `acc` directives go to the GPU, or say why not."""

import json
import os
import re
import shutil
import subprocess

import pytest

from product import (
    FOLDERS,
    ROOT,
    by_variant,
    copy_of_the_tree,
    each_type,
    has_gpu,
    make,
    polybench,
    results,
)

MODELS = ("openmp-target", "openacc")


def command_for(model, architectures="", compiler="", **environment):
    script = [ROOT / "make/offload_command.sh", model, "c++", architectures, compiler]
    return subprocess.check_output(script, text=True, env=os.environ | environment)


def is_on_gpu(model):
    return has_gpu() and not command_for(model, "80", CUDA_FOLDER="/usr/local/cuda").startswith("!")


needs_gpu = pytest.mark.skipif(
    not all(map(is_on_gpu, MODELS)), reason="there is no NVIDIA GPU with offloading compilers"
)
without_gpu = pytest.mark.skipif(has_gpu(), reason="there is a GPU")
needs_own_memory = pytest.mark.skipif(
    not is_on_gpu("openmp-target") and "HOST_AS_DEVICE" not in command_for("openmp-target"),
    reason="data clauses need a GPU, or clang with its offloading runtime",
)

ATAX = """#include "atax.h"
static void kernel_atax(int m, int n, DATA_TYPE POLYBENCH_2D(A, M, N, m, n),
                        DATA_TYPE POLYBENCH_1D(x, N, n), DATA_TYPE POLYBENCH_1D(y, N, n),
                        DATA_TYPE POLYBENCH_1D(tmp, M, m)) {{
{data}
  {{
{loop}
    for (int i = 0; i < m; i++) {{
      DATA_TYPE sum = 0;
      for (int j = 0; j < n; j++) sum += A[i][j] * x[j];
      tmp[i] = sum;
    }}
{loop}
    for (int j = 0; j < n; j++) {{
      DATA_TYPE sum = 0;
      for (int i = 0; i < m; i++) sum += A[i][j] * tmp[i];
      y[j] = sum;
    }}
  }}
}}
"""
MAPS = "#pragma omp target data map(to: A[0:m], x[0:n]) map(alloc: tmp[0:m]) map(from: y[0:n])"
TARGET_LOOP = "#pragma omp target teams distribute parallel for"
WITH_TARGET = ATAX.format(data=MAPS, loop=TARGET_LOOP)
# As programs for NVIDIA's compilers do, it names whole arrays.
WITH_ACC = ATAX.format(
    data="#pragma acc data copyin (A, \\\n x) create(tmp[0:m]) copyout(y)",
    loop="#pragma acc parallel loop",
)
SMALL_CASE = ("--size", "M=70,N=90", "--repeat", 2)


def result_of(text, folder, *options, command="run", status=0, name="mine.c", **more):
    (folder / name).write_text(text)
    case = SMALL_CASE if command == "run" else SMALL_CASE[:2]
    arguments = (command, "atax", "--variant", "seq", "--with", folder / name, *case, *options)
    return by_variant(results(*arguments, status=status, **more))["mine"]


@pytest.mark.parametrize("kernel", FOLDERS)
@each_type
def test_the_built_in_variants_are_right(kernel, types):
    found = results("check", kernel, "--variant", ",".join(MODELS), "--threads", 2, "--type", types)
    right = [result for result in found if result["status"] == "ok"]
    assert {result["notes"]["offload"] for result in right} == set(MODELS)
    for result in right:
        assert (result["backend"] == "cuda") == ("on_host" not in result["notes"])
        assert (result["backend"] == "cuda") == is_on_gpu(result["variant"])


@without_gpu
@pytest.mark.parametrize("text", [WITH_TARGET, WITH_ACC], ids=MODELS)
def test_without_a_gpu_a_file_is_checked_but_not_timed(text, tmp_path):
    timed = result_of(text, tmp_path)
    assert (timed["status"], "seconds" in timed) == ("skipped", False)
    assert "check tries it on the host" in timed["reason"]
    checked = polybench("check", "atax", "--with", tmp_path / "mine.c", "--dataset", "MINI")
    assert checked.returncode == 0
    assert "Tried on the host, not on a GPU\n  mine: " in checked.stdout


@needs_own_memory
def test_a_result_that_is_never_copied_back_is_wrong(tmp_path):
    text = WITH_TARGET.replace("map(from: y", "map(to: y")
    found = result_of(text, tmp_path, command="check", status=1)
    assert found["status"] == "wrong"
    assert "y[0] was never written" in found["reason"]


@needs_own_memory
@pytest.mark.parametrize(
    ("sizes", "counts"),
    [(("--size", "M=9,N=5,300"), [2]), pytest.param((), range(11, 1000), marks=pytest.mark.full)],
    ids=["two", "awkward"],
)
def test_a_size_macro_in_a_clause_follows_the_case(sizes, counts, tmp_path):
    file = tmp_path / "mine.c"
    file.write_text(WITH_TARGET.replace("y[0:n]", "y[0:N]"))
    cases = ("--type", "double", "--threads", 1, *sizes)
    found = results("check", "atax", "--variant", "seq", "--with", file, *cases)
    assert len([r for r in found if (r["variant"], r["status"]) == ("mine", "ok")]) in counts


@pytest.mark.parametrize(
    ("data", "loop", "model"),
    [
        ("", f"// {TARGET_LOOP}", None),
        ("", f"/*\n{TARGET_LOOP}\n*/", None),
        ("", f"#if 0\n#ifdef ANY\n#endif\n{TARGET_LOOP}\n#endif", None),
        ("", f"#ifdef USE_GPU\n{TARGET_LOOP}\n#else\n#pragma omp parallel for\n#endif", None),
        ("", "#ifdef _OPENACC\n#pragma acc kernels\n#else\n#pragma omp parallel for\n#endif", None),
        (
            "#ifdef _OPENACC\n#pragma acc data copy(A, x, y, tmp)\n#endif",
            "#ifdef _OPENACC\n#pragma acc parallel loop\n#endif",
            "openacc",
        ),
        (
            f"#define P(...) _Pragma(#__VA_ARGS__)\nP({MAPS[8:]})",
            f"P({TARGET_LOOP[8:]})",
            "openmp-target",
        ),
        (f"#if 0\n#else\n{MAPS}\n#endif", TARGET_LOOP, "openmp-target"),
        (
            "",
            "  # pragma\tomp \\\r\n target map(to: A[0:m], x[0:n]) map(tmp[0:m], y[0:n])",
            "openmp-target",
        ),
        ("", '_Pragma("acc parallel loop copy(A[0:m], x[0:n], tmp[0:m], y[0:n])")', "openacc"),
    ],
)
def test_only_live_directives_send_a_file_to_the_device(data, loop, model, tmp_path):
    found = result_of(ATAX.format(data=data, loop=loop), tmp_path, command="check")
    assert (found["status"], found["notes"].get("offload")) == ("ok", model)


@pytest.mark.parametrize(
    ("loop", "named"),
    [
        ("#pragma omp taget teams", "omp taget"),
        ("  # pragma acc paralel loop\r", "acc paralel"),
        ("#pragma OMP parallel for", "OMP parallel"),
        ("#pragma parallel for", "parallel for"),
        ("#pragma omp parallel for", None),
        ("// #pragma omp paralel\n#pragma scop\n#pragma GCC ivdep", None),
    ],
)
def test_a_misspelt_directive_gets_a_warning(loop, named, tmp_path):
    file = tmp_path / "mine.c"
    file.write_text(ATAX.format(data="", loop=loop))
    done = polybench("check", "atax", "--variant", "seq", "--with", file, *SMALL_CASE[:2])
    assert done.returncode == 0, done.stdout
    if named:
        assert f"mine.c:7: warning: '#pragma {named}' is no directive" in done.stderr
    else:
        assert "warning" not in done.stderr


def test_a_macro_from_the_command_line_turns_directives_on(tmp_path):
    file = tmp_path / "mine.c"
    file.write_text(
        ATAX.format(data=f"#if GPU\n{MAPS}\n#endif", loop=f"#if GPU\n{TARGET_LOOP}\n#endif")
    )
    found = by_variant(
        results(
            "check", "atax", "--with", file, "-D", "GPU=0,1", "--variant", "seq", *SMALL_CASE[:2]
        )
    )
    models = [found[f"mine[GPU={value}]"]["notes"].get("offload") for value in (0, 1)]
    assert models == [None, "openmp-target"]


@without_gpu
def test_directives_in_a_kernels_folder_are_not_timed_on_the_host(tmp_path):
    top = copy_of_the_tree(tmp_path, "linear-algebra/kernels/atax")
    folder = top / "linear-algebra/kernels/atax"
    shutil.copy(folder / "openacc.cpp", folder / "mine.cpp")
    classic = folder / "atax.c"
    classic.write_text(
        classic.read_text().replace("#pragma scop", "#pragma omp target\n;\n#pragma scop")
    )
    done = make("run", "DATASET=MINI", "VARIANT=seq,mine,openmp-simple", cwd=folder)
    assert done.returncode == 0, done.stderr
    assert "mine, seq of atax: " in done.stdout.split("Skipped")[1]
    built = make(cwd=folder)
    assert built.returncode == 0, built.stderr
    assert "atax is compiled for the host" in built.stderr


@pytest.mark.parametrize("model", MODELS)
def test_a_starter_is_right_with_its_own_data_clauses(model, tmp_path):
    file = tmp_path / "mine.cpp"
    assert polybench("new", "jacobi-2d", "--backend", model, file).returncode == 0
    found = results("check", "jacobi-2d", "--variant", "seq", "--with", file, "--dataset", "MINI")
    assert by_variant(found)["mine"]["notes"]["offload"] == model


@pytest.mark.skipif(not shutil.which("clang-19"), reason="clang 19 is not installed")
def test_a_compiler_that_cannot_take_the_file_skips_it(tmp_path):
    found = result_of(WITH_ACC, tmp_path, "--cc", "clang-19", command="check")
    assert (found["status"], found["reason"]) == ("skipped", "clang has no OpenACC: use GCC or nvc")


def test_a_gcc_without_its_offloading_package_names_it(tmp_path):
    gcc = tmp_path / "g++"
    gcc.write_text(
        '#!/bin/sh\ncase $1 in --version) echo "Free Software Foundation";; '
        '-dumpversion) echo 13;; *) echo "${1#*=}";; esac\n'
    )
    gcc.chmod(0o755)
    assert "install gcc-13-offload-nvptx" in command_for("openacc", "90", gcc)


@pytest.mark.skipif(
    command_for("openacc", "90").startswith("!") or not shutil.which("nvcc"),
    reason="GCC's offloading compiler or nvcc is not installed",
)
@pytest.mark.parametrize(
    "kernels",
    [
        ("gemm", "correlation", "cholesky", "heat-3d", "nussinov"),
        pytest.param(FOLDERS, marks=pytest.mark.full),
    ],
    ids=["some", "all"],
)
def test_the_built_in_variants_compile_for_a_gpu(kernels, tmp_path):
    modules = [
        tmp_path / FOLDERS[kernel].relative_to(ROOT) / f"{model}.cpp.so"
        for kernel in kernels
        for model in MODELS
    ]
    settings = (f"BUILD={tmp_path}", "CUDA_ARCH=90", "WERROR=1")
    built = make("-f", "make/build.mk", *modules, *settings)
    assert built.returncode == 0, built.stderr
    assert all(re.search(rb"sm_[89]0", module.read_bytes()) for module in modules)


@needs_gpu
@pytest.mark.parametrize("text", [WITH_TARGET, WITH_ACC], ids=MODELS)
def test_a_file_is_timed_with_its_own_copies(text, tmp_path):
    found = result_of(text, tmp_path)
    assert (found["status"], found["backend"]) == ("ok", "cuda")
    assert found["seconds"]["median"] > 0
    assert "device_seconds" not in found


@needs_gpu
@pytest.mark.parametrize(
    "text",
    [
        WITH_TARGET.replace("omp target data", "omp target data if(0)").replace(
            "parallel for", "parallel for if(target: n > 100000)"
        ),
        ATAX.format(data="", loop="#pragma acc parallel loop if(n > 100000)"),
    ],
    ids=MODELS,
)
def test_a_run_that_stays_on_the_host_gets_no_time(text, tmp_path):
    found = result_of(text, tmp_path, status=1)
    assert (found["status"], "seconds" in found) == ("failed", False)
    assert "launched nothing on the GPU" in found["reason"]


@needs_gpu
def test_the_built_in_variants_have_both_clocks_and_the_copies():
    for found in results("run", "gesummv", "--variant", ",".join(MODELS), "--repeat", 9):
        # The host waits for each region, so the clocks differ by little.
        assert found["device_seconds"]["median"] > 0.5 * found["seconds"]["median"]
        assert found["copy_in_seconds"]["median"] > 0


@needs_gpu
def test_a_runtime_that_is_told_not_to_offload_gives_no_time():
    options = ("--variant", "seq,openmp-target", *SMALL_CASE, "--format", "json")
    done = polybench("run", "atax", *options, env=os.environ | {"OMP_TARGET_OFFLOAD": "DISABLED"})
    found = by_variant(json.loads(done.stdout)["results"])["openmp-target"]
    assert (found["status"], "seconds" in found) == ("skipped", False)


@needs_gpu
def test_burn_takes_the_openacc_gemm():
    done = polybench("burn", "gemm", "--variant", "openacc", "--seconds", 2, "--dataset", "MEDIUM")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "openacc" in done.stdout
