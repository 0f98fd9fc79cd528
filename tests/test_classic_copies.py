"""Classic programs as people have them: other names, other orders, their own headers, and CUDA."""

import shutil

import pytest

from product import FOLDERS, by_variant, has_gpu, polybench, results

QUICK = ["--dataset", "MINI", "--repeat", 1, "--threads", 2]

# In the manner of PolyBench 3.2: its own sizes, all of them or none, and its own element type.
HEADER = """
#if !defined(NX) && !defined(NY)
#define NX 300
#define NY 300
#endif
#define _PB_NX POLYBENCH_LOOP_BOUND(NX, nx)
#define _PB_NY POLYBENCH_LOOP_BOUND(NY, ny)
#ifndef DATA_TYPE
#define DATA_TYPE %s
#define DATA_PRINTF_MODIFIER "%%0.2lf "
#endif
"""
A, X, Y, TMP = (
    "DATA_TYPE POLYBENCH_2D(A, NX, NY, nx, ny)",
    "DATA_TYPE POLYBENCH_1D(x, NY, ny)",
    "DATA_TYPE POLYBENCH_1D(y, NY, ny)",
    "DATA_TYPE POLYBENCH_1D(tmp, NX, nx)",
)
BODY = """
  for (int j = 0; j < ny; j++) y[j] = 0;
  for (int i = 0; i < nx; i++) {
    DATA_TYPE dot = 0;
    for (int j = 0; j < ny; j++) dot += A[i][j] * x[j];
    for (int j = 0; j < ny; j++) y[j] += A[i][j] * dot;
  }
"""


def program(*parameters, body=BODY, before="", name="kernel_atax"):
    head = f"static void {name}({', '.join(parameters)})"
    return f'#include <polybench.h>\n#include "atax.h"\n{before}\n{head} {{{body}}}\n'


def write(folder, files, element_type="double"):
    (folder / "atax.h").write_text(HEADER % element_type)
    for name, text in files.items():
        (folder / name).write_text(text)
    return [folder / name for name in files]


SIZES = ("int nx", "int ny")
USUAL = program(*SIZES, A, X, Y, TMP, before="static inline int first(int* M) { return *M; }")
RIGHT = {
    "names.c": USUAL,
    "order.c": program("int ny", "int nx", Y, TMP, X, A),
    "no-scratch.c": program(*SIZES, A, X, Y),
    "more-scratch.c": program(
        *SIZES, A, X, Y, "double POLYBENCH_2D(spare, NX, NY, nx, ny)",
        body="spare[nx - 1][ny - 1] = 1;" + BODY,
    ),
    "no-sizes.c": program("double A[NX][NY]", "double x[NY]", "double y[NY]",
                          body="int nx = NX, ny = NY;" + BODY),
    "flat.c": program("long nx", "long ny", "const double* restrict A", "double* x", "double* y",
                      body=BODY.replace("A[i][j]", "A[i * ny + j]")),
    "renamed.c": program(*SIZES, A, X, Y, name="kernel_atax_fast").replace("x[", "in[")
    .replace("(x,", "(in,"),
    "path.c": USUAL.replace("<polybench.h>", '"../../common/polybench.h"'),
    "LOUD.C": USUAL,
    "plus.cxx": USUAL + "#include <vector>\nint main() { return std::vector<int>().size(); }\n",
}  # fmt: skip
# name: (text, part of the reason)
REFUSED = {
    "rows.c": (program(*SIZES, "double** A", X, Y), "rows.c:4: the parameter A of kernel_atax is"),
    "tile.c": (program(*SIZES, "int tile", A, X, Y), "tile of kernel_atax is not one of the"),
    "padded.c": (program(*SIZES, "double A[NX][NY + 8]", X, Y), "A of kernel_atax is padded"),
    "lacking.c": (program(*SIZES, A, Y, body=""), "has no parameter for the array x"),
    "integers.c": (program(*SIZES, A, "int x[NY]", Y), "the array x of kernel_atax holds int"),
    "nameless.c": (program(*SIZES, A, X, Y, name="solve"), "give that with --entry"),
    "notes.txt": ("Dear teacher,", "notes.txt is not a variant"),
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    texts = RIGHT | {name: text for name, (text, _) in REFUSED.items()}
    files = write(tmp_path_factory.mktemp("copies"), texts)
    return by_variant(
        results("run", "atax", *QUICK, "--variant", "seq", "--with", *files, status=1)
    )


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_file_binds_and_gets_a_time(found, name):
    result = found[name.split(".")[0]]
    assert (result["status"], result["reason"]) == ("ok", "")


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_bind_is_told_why(found, name):
    result = found[name.split(".")[0]]
    assert result["status"] == "failed"
    assert REFUSED[name][1] in result["reason"]


def test_the_result_names_a_function_of_another_name(found, tmp_path):
    assert found["renamed"]["notes"]["entry"] == "kernel_atax_fast"
    [file] = write(tmp_path, {"mine.c": REFUSED["nameless.c"][0]})
    options = ["--variant", "mine", "--with", file, "--entry", "solve"]
    assert results("run", "atax", *QUICK, *options)[0]["notes"]["entry"] == "solve"


def test_sizes_go_by_the_arrays_and_not_by_their_order(tmp_path):
    """Our bicg has m before n, and its matrix is N by M."""
    text = """#include <polybench.h>
        #include "atax.h"
        void kernel_bicg(int nx, int ny, double A[NX][NY], double s[NY], double q[NX],
                         double p[NY], double r[NX]) {
          for (int j = 0; j < ny; j++) s[j] = 0;
          for (int i = 0; i < nx; i++) {
            q[i] = 0;
            for (int j = 0; j < ny; j++) s[j] += r[i] * A[i][j], q[i] += A[i][j] * p[j];
          }
        }"""
    [file] = write(tmp_path, {"old.c": text})
    assert results("run", "bicg", *QUICK, "--variant", "old", "--with", file)[0]["status"] == "ok"


def test_a_file_runs_in_its_own_type_unless_another_is_asked_for(tmp_path):
    [file] = write(tmp_path, {"mine.c": USUAL}, "float")
    command = ["run", "atax", *QUICK, "--variant", "mine", "--with", file]
    assert "written for float, so they run in float: mine" in polybench(*command).stderr
    assert [(r["type"], r["status"]) for r in results(*command)] == [("float", "ok")]
    assert results(*command, "--type", "double")[0]["status"] == "ok"


def test_a_file_is_told_its_dataset(tmp_path):
    [file] = write(tmp_path, {"mine.c": "#ifndef MINI_DATASET\n#error\n#endif\n" + USUAL})
    assert results("run", "atax", *QUICK, "--variant", "mine", "--with", file)[0]["status"] == "ok"


def test_a_file_for_square_matrices_runs_only_on_those(tmp_path):
    square = program("int n", "double A[NX][NX]", "double x[NX]", "double y[NX]",
                     body="int nx = n, ny = n;" + BODY)  # fmt: skip
    [file] = write(tmp_path, {"square.c": square})
    command = ["run", "atax", "--repeat", 1, "--variant", "square", "--with", file]
    unequal, equal = results(*command, "--size", "M=30,N=40,30")
    assert (unequal["status"], equal["status"]) == ("skipped", "ok")
    assert "fit only where M equals N" in unequal["reason"]


def test_a_wrong_file_in_the_old_dialect_is_pointed_to_its_original(tmp_path):
    [file] = write(tmp_path, {"mine.c": USUAL.replace("y[j] +=", "y[j] -=")})
    [result] = results("run", "atax", *QUICK, "--variant", "mine", "--with", file, status=1)
    assert "looks like PolyBench 3.2" in result["reason"]
    assert "--original" in result["reason"]


@pytest.mark.parametrize("kernel", FOLDERS)
def test_an_unedited_copy_of_our_program_is_right(kernel, tmp_path):
    file = shutil.copy(FOLDERS[kernel] / f"{kernel}.c", tmp_path / "mine.c")
    [result] = results("check", kernel, "--dataset", "MINI", "--variant", "mine", "--with", file)
    assert result["status"] == "ok"


def test_conditions_on_sizes_hold_for_the_case_that_runs(tmp_path):
    before = "#include <stdio.h>\n#define TILE 2\n#if NX < 4 || NY % TILE\n#error odd\n#endif"
    large = '\n#if NX > 100\n#pragma omp parallel\nputs("large");\n#endif\n'
    text = program(*SIZES, A, X, Y, before=before, body=large + BODY)
    [file] = write(tmp_path, {"mine.c": text})
    options = ["--dataset", "MINI,SMALL", "--threads", 2, "--variant", "mine", "--with", file]
    found = results("check", "atax", *options)
    assert [(r["status"], r["threads"], "large" in r.get("printed", "")) for r in found] == [
        ("ok", 2, False),
        ("ok", 2, True),
    ]


def test_a_folder_is_matched_to_kernels_by_name(tmp_path):
    folder = tmp_path / "my tool"
    for kernel, name in [("atax", "atax.tiled.c"), ("jacobi-2d", "jacobi-2d/main.c")]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(FOLDERS[kernel] / f"{kernel}.c", folder / name)
    for stray in ("README.md", "helper.c", "._atax.c"):
        (folder / stray).write_text("nothing")
    found = results("run", *QUICK, "--variant", "seq", "--with", folder)
    assert [(r["kernel"], r["variant"], r["status"]) for r in found] == [
        (kernel, variant, "ok")
        for kernel in ("atax", "jacobi-2d")
        for variant in ("seq", "my tool")
    ]


def test_a_variant_that_only_some_kernels_have_is_skipped_on_the_others():
    [result] = results("run", "jacobi-1d", *QUICK, "--variant", "cublas")
    assert (result["status"], result["reason"]) == ("skipped", "the kernel has no such variant")
    [result] = results("run", "jacobi-1d", *QUICK, "--variant", "seq", "--reference", "cublas")
    assert (result["status"], result["reference"]) == ("ok", "seq")
    assert polybench("run", "jacobi-1d", "--variant", "cubls").returncode == 2


KERNELS = f"""#include "kernels.hu"
__global__ void solve(int nx, int ny, DATA_TYPE* A, DATA_TYPE* x, DATA_TYPE* y) {{
{BODY.replace("A[i][j]", "A[i * NY + j]")}
}}
"""
COPYING = """
  DATA_TYPE *a, *in, *out;
  cudaMalloc(&a, sizeof(DATA_TYPE) * NX * NY);
  cudaMalloc(&in, sizeof(DATA_TYPE) * NY);
  cudaMalloc(&out, sizeof(DATA_TYPE) * NY);
  cudaMemcpy(a, A, sizeof(DATA_TYPE) * NX * NY, cudaMemcpyHostToDevice);
  cudaMemcpy(in, x, sizeof(DATA_TYPE) * NY, cudaMemcpyHostToDevice);
  polybench_start_instruments;
  solve<<<1, 1>>>(nx, ny, a, in, out);
  cudaThreadSynchronize();
  polybench_stop_instruments;
  polybench_print_instruments;
  cudaMemcpy(y_outputFromGpu, out, sizeof(DATA_TYPE) * NY, cudaMemcpyDeviceToHost);
  cudaFree(a), cudaFree(in), cudaFree(out);
"""


SPARE = "DATA_TYPE POLYBENCH_2D(spare, NX, NY, nx, ny)"


def test_a_tool_s_output_runs_in_the_type_that_it_has_written_out(tmp_path):
    text = (FOLDERS["atax"] / "atax.c").read_text()
    start, end = text.index("#pragma scop"), text.index("#pragma endscop")
    body = "__builtin_memset(y, 0, n * sizeof(float));" + BODY.split("y[j] = 0;")[1]
    body = body.replace("nx", "m").replace("ny", "n").replace("DATA_TYPE", "float")
    (file := tmp_path / "tool.c").write_text(text[:start] + body + text[end:])
    found = results("run", "atax", *QUICK, "--variant", "tool", "--with", file)
    assert [(result["type"], result["status"]) for result in found] == [("float", "ok")]


@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
def test_the_extents_of_a_tool_s_copies_give_its_sizes_and_its_type(tmp_path):
    text = (FOLDERS["trisolv"] / "trisolv.c").read_text()
    start, end = text.index("#pragma scop"), text.index("#pragma endscop")
    body = """DATA_TYPE* spare = 0;
      float* on_gpu;
      cudaMalloc((void**)&on_gpu, (2000) * (2000) * sizeof(float));
      cudaMemcpy(on_gpu, L, (2000) * (2000) * sizeof(float), cudaMemcpyHostToDevice);
      for (int c0 = 0; c0 <= 3998; c0++) step<<<1, 1>>>();\n"""
    head = "__global__ void step() {}\n" + text[:start]
    (file := tmp_path / "tool.cu").write_text(head + body + text[end:])
    options = ["--dataset", "MINI", "--variant", "tool", "--with", file]
    [result] = results("run", "trisolv", *options, status=77)
    assert result["type"] == "float" and result["reason"].endswith("only at --size N=2000")


def test_a_header_may_have_a_single_time_step(tmp_path):
    header = "#if !defined(TSTEPS) && !defined(N)\n#define TSTEPS 1\n#define N 50\n#endif\n"
    text = (
        header
        + """void kernel_jacobi_1d(int n, double A[N], double B[N]) {
      for (int t = 0; t < TSTEPS; t++) {
        for (int i = 1; i < n - 1; i++) B[i] = 0.33333 * (A[i - 1] + A[i] + A[i + 1]);
        for (int i = 1; i < n - 1; i++) A[i] = 0.33333 * (B[i - 1] + B[i] + B[i + 1]);
      }
    }"""
    )
    [file] = write(tmp_path, {"once.c": text})
    [result] = results("run", "jacobi-1d", *QUICK, "--variant", "once", "--with", file)
    assert result["status"] == "ok"


@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
def test_cuda_that_makes_its_own_copies_or_none(tmp_path):
    included = '#include "kernels.hu"'
    returned = "DATA_TYPE POLYBENCH_1D(y_outputFromGpu, NY, ny)"
    copying = "#define POLYBENCH_TIME\n" + program(
        *SIZES, A, X, Y, returned, body=COPYING, before=included, name="ataxGpu"
    )
    texts = {
        "copying.cu": copying,
        "forgetful.cu": copying.replace("cudaMemcpy(y_out", "// "),
        "unified.cu": program(*SIZES, A, X, Y, before=included,
                              body="solve<<<1, 1>>>(nx, ny, A[0], x, y);"),
        "careless.cu": copying.replace("cudaFree(a),", "solve<<<0, 1>>>(0, 0, a, a, a);")
        .replace("y_outputFromGpu, NY, ny)", "y_outputFromGpu, NY, ny), " + SPARE, 1),
        "kernels.cu": KERNELS,
    }  # fmt: skip
    (tmp_path / "kernels.hu").write_text(
        "__global__ void solve(int, int, DATA_TYPE*, DATA_TYPE*, DATA_TYPE*);\n"
    )
    options = ["--variant", "seq", "--with", *write(tmp_path, texts)]
    found = results("run", "atax", *QUICK, *options, status=int(has_gpu()))[1:]
    assert [(r["variant"], r["backend"]) for r in found] == [
        (name, "cuda") for name in ("copying", "forgetful", "unified", "careless")
    ]
    if not has_gpu():
        assert {result["status"] for result in found} == {"skipped"}
        return
    copying, forgetful, unified, careless = found
    assert [result["status"] for result in found] == ["ok", "wrong", "ok", "ok"]
    assert "did not look at that error" in careless["printed"]
    assert copying["end_to_end_seconds"] == copying["seconds"]["median"]
    assert ("printed" in copying, "NVIDIA" in copying["device"]) == (False, True)
    assert "it did nothing to y" in forgetful["reason"]
    assert unified["memory"] == "managed"
