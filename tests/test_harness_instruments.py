"""Counters, timers, FIFO scheduling and memory modes, as `polybench run` offers them."""

import csv
import io
import json
import os
import resource
import shutil
import subprocess

import pytest

from product import PROGRAM, by_variant, has_gpu, polybench, results

FAULTS = "perf::PAGE-FAULTS"
QUICK = ("run", "atax", "--dataset", "MINI", "--repeat", "1")
TEAM = min(2, len(os.sched_getaffinity(0)))

# One module serves every test: the environment chooses what it does besides its work.
PLANTED = r"""
#include <omp.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include "openmp/variant.hpp"
#include "problem.hpp"

static bool told(const char* trick) { return !std::strcmp(std::getenv("POLYBENCH_TRICK"), trick); }

static void* touch_pages(void*) {
  const long bytes = 1000 * getpagesize();
  void* pages = mmap(nullptr, bytes, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(pages, bytes, MADV_NOHUGEPAGE);
  std::memset(pages, 1, bytes);
  munmap(pages, bytes);
  return nullptr;
}

static bool is_counted() {
  for (int descriptor = 0; descriptor < 64; descriptor++) {
    char link[64], target[64] = "";
    std::snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    if (readlink(link, target, 63) > 0 && std::strstr(target, "perf_event")) return true;
  }
  return false;
}

static int threads_under(int policy) {
  int count = 0;
#pragma omp parallel reduction(+ : count)
  count += sched_getscheduler(0) == policy;
  return count;
}

struct AfterTheRuns {
  ~AfterTheRuns() { std::printf("batch=%d\n", threads_under(SCHED_BATCH)); }
};

void planted(Atax<double> p, openmp::Context& cpu) {
  if (told("lazy") && is_counted()) return;
  if (told("tell") && is_counted()) std::printf("counted\n");
  for (Index j = 0; j < p.A.cols(); j++) p.y[j] = 0;
  for (Index i = 0; i < p.A.rows(); i++) {
    double dot = 0;
    for (Index j = 0; j < p.A.cols(); j++) dot += p.A[i][j] * p.x[j];
    for (Index j = 0; j < p.A.cols(); j++) p.y[j] += p.A[i][j] * dot;
  }
  if (told("touch") || told("tell")) {
#pragma omp parallel
    touch_pages(nullptr);
  }
  if (told("shrink")) {
#pragma omp parallel num_threads(2)
    touch_pages(nullptr);
  }
  if (told("stranger")) {
    pthread_t thread;
    pthread_create(&thread, nullptr, touch_pages, nullptr);
    pthread_join(thread, nullptr);
  }
  if (told("policy")) {
    cpu.shared<AfterTheRuns>();
    std::printf("fifo=%d\n", threads_under(SCHED_FIFO));
  }
  if (told("hang") && sched_getscheduler(0) == SCHED_FIFO) {
#pragma omp parallel
    for (;;) asm volatile("");
  }
}
POLYBENCH_VARIANT(openmp, planted);
"""


def succeeds(*command):
    return shutil.which(command[0]) and subprocess.run(command, capture_output=True).returncode == 0


needs_fifo = pytest.mark.skipif(
    not succeeds("chrt", "-f", "1", "true"), reason="this user has no right to SCHED_FIFO"
)
needs_gpu = pytest.mark.skipif(not has_gpu(), reason="there is no NVIDIA GPU")


@pytest.fixture(scope="module")
def page_faults():
    """Asks PAPI's own tool, so that a fault of ours cannot turn into a skip."""
    tool = shutil.which("papi_command_line")
    if not tool:
        pytest.skip("papi-tools is not installed")
    if b"Successfully added" not in subprocess.run([tool, FAULTS], capture_output=True).stdout:
        pytest.skip("perf events are not allowed here (perf_event_paranoid or seccomp)")


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    file = tmp_path_factory.mktemp("instruments") / "planted.cpp"
    file.write_text(PLANTED)

    def run(trick, *arguments, status=0, **options):
        chosen = ("--with", file, "--variant", "planted")
        environment = os.environ | {"POLYBENCH_TRICK": trick}
        (result,) = results(*QUICK, *chosen, *arguments, status=status, env=environment, **options)
        return result

    return run


def test_each_thread_counts_its_own_thousand_pages(page_faults, planted):
    result = planted("touch", "--threads", 3, "--counters", FAULTS)
    counter = result["counters"][FAULTS]
    assert [1000 <= count <= 1005 for count in counter["threads"]] == [True] * 3
    assert counter["total"] == sum(counter["threads"])
    assert result["derived"] == {}


def test_events_that_fit_together_share_one_run(page_faults, planted):
    events = [FAULTS, "perf::MINOR-FAULTS", "perf::TASK-CLOCK"]
    result = planted("tell", "--threads", 1, "--counters", ",".join([*events, FAULTS.lower()]))
    assert list(result["counters"]) == events
    assert all(counter["total"] >= 1000 for counter in result["counters"].values())
    assert result["printed"].count("counted") == 1


def test_inputs_are_restored_for_the_counted_run_and_the_harness_is_not_counted(page_faults):
    arguments = ("run", "gemm", "--dataset", "SMALL", "--variant", "seq", "--repeat", 1)
    (result,) = results(*arguments, "--counters", FAULTS)
    assert result["counters"][FAULTS]["total"] <= 2


def test_a_result_that_is_wrong_only_under_counters_has_no_time(page_faults, planted):
    assert planted("lazy")["status"] == "ok"
    result = planted("lazy", "--counters", FAULTS, status=1)
    assert "not under counters" in result["reason"]
    assert not {"seconds", "counters"} & set(result)


@pytest.mark.parametrize(
    ("trick", "reason"), [("shrink", "fewer threads"), ("stranger", "outside the OpenMP team")]
)
def test_work_that_escapes_the_counters_gives_a_reason_and_no_count(
    page_faults, planted, trick, reason
):
    threads = 3 if trick == "shrink" else 1
    counter = planted(trick, "--threads", threads, "--counters", FAULTS)["counters"][FAULTS]
    assert list(counter) == ["reason"]
    assert reason in counter["reason"]


def test_an_uncountable_event_is_named_in_every_format_and_the_others_go_on(page_faults):
    arguments = (*QUICK, "--variant", "seq,openmp-simple", "--threads", 2)
    arguments += ("--counters", f"NO_SUCH,{FAULTS}", "--format")
    done = polybench(*arguments, "json")
    assert done.stderr.count("cannot count NO_SUCH: no event has this name") == 1
    counters = by_variant(json.loads(done.stdout)["results"])["seq"]["counters"]
    assert (list(counters["NO_SUCH"]), len(counters[FAULTS]["threads"])) == (["reason"], 1)

    _, row = csv.DictReader(io.StringIO(polybench(*arguments, "csv").stdout))
    assert (row["NO_SUCH"], row["NO_SUCH reason"]) == ("", counters["NO_SUCH"]["reason"])
    first, second = map(int, row[f"{FAULTS} threads"].split())
    assert int(row[FAULTS]) == first + second

    table = polybench(*arguments, "table").stdout
    assert (table.count(FAULTS), table.count("n/a")) == (2, 2)
    assert "NO_SUCH: no event has this name" in table


WIDGETS = r"""
#include <sde_lib.h>
static long long widgets = 0;
static const int registered = papi_sde_register_counter(
    papi_sde_init("TEST"), "WIDGETS", PAPI_SDE_RO | PAPI_SDE_DELTA, PAPI_SDE_long_long, &widgets);
"""


@pytest.mark.skipif(not os.path.exists("/usr/include/sde_lib.h"), reason="needs PAPI's libsde")
def test_a_variant_links_a_library_and_its_own_event_is_counted_once(tmp_path):
    code = PLANTED.replace('if (told("lazy")', 'widgets += 7; if (told("lazy")')
    (tmp_path / "mine.cpp").write_text(WIDGETS + code)
    options = ("--variant", "mine", "--with", tmp_path / "mine.cpp", "--cxxflags=-lsde")
    options += ("--threads", 2, "--counters", "sde:::TEST::WIDGETS")
    (result,) = results(*QUICK, *options, env=os.environ | {"POLYBENCH_TRICK": ""})
    assert result["counters"] == {"sde:::TEST::WIDGETS": {"total": 7, "threads": [7]}}


def test_a_hardware_event_is_counted_or_has_a_reason_but_is_never_zero():
    (result,) = results(*QUICK, "--variant", "seq", "--counters", "PAPI_TOT_INS,PAPI_TOT_CYC")
    counted = [counter for counter in result["counters"].values() if not counter.get("reason")]
    assert all(counter["total"] > 0 for counter in counted)
    assert ("instructions_per_cycle" in result["derived"]) == (len(counted) == 2)


def test_every_listed_event_can_be_counted(page_faults):
    listed = json.loads(polybench("list", "--counters", "--format", "json").stdout)["counters"]
    events = [entry["event"] for entry in listed]
    assert FAULTS in events
    some = events[:: len(events) // 10 + 1]
    (result,) = results(*QUICK, "--variant", "seq", "--counters", ",".join(some))
    assert [event for event in some if "total" not in result["counters"][event]] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("run", "--timer", "cycle"), "did you mean 'cycles'"),
        (("run", "--memory", "pined"), "did you mean 'pinned'"),
        (("run", "--counters", " "), "needs the names of events"),
        (("list", "atax", "--counters"), "excludes"),
    ],
)
def test_bad_usage_is_named(arguments, message):
    done = polybench(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_each_result_records_its_timer():
    (wall,) = results(*QUICK, "--variant", "seq", "--memory", "pinned")
    assert (wall["timer"], wall["scheduling"]) == ("wall", "normal")
    assert not {"cycles", "memory", "counters"} & set(wall)
    (ticks,) = results(*QUICK, "--variant", "seq", "--timer", "cycles")
    assert ticks["timer"] == "cycles"
    for seconds in ticks["seconds"]["samples"]:
        cycles = seconds * ticks["cycles_per_second"]
        assert cycles == pytest.approx(round(cycles), abs=1e-3)
    assert ticks["cycles"] == pytest.approx(
        ticks["seconds"]["median"] * ticks["cycles_per_second"], abs=1
    )


def as_batch_job():
    os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


@needs_fifo
def test_fifo_covers_every_thread_and_the_earlier_policy_comes_back(planted):
    result = planted("policy", "--fifo", "--threads", TEAM, preexec_fn=as_batch_job)
    assert result["scheduling"] == "fifo"
    assert result["printed"].split()[-3:] == [f"fifo={TEAM}"] * 2 + [f"batch={TEAM}"]


@needs_fifo
def test_a_hung_fifo_executor_times_out(planted):
    result = planted("hang", "--fifo", "--threads", TEAM, "--timeout", 0.3, status=1, timeout=120)
    assert "timed out" in result["reason"]


def test_fifo_is_not_used_with_more_threads_than_cpus(planted):
    crowd = len(os.sched_getaffinity(0)) + 1
    result = planted("policy", "--fifo", "--threads", crowd, preexec_fn=as_batch_job)
    assert result["scheduling"] == "batch"
    assert {line for line in result["printed"].split() if "fifo" in line} == {"fifo=0"}
    assert "more threads than CPUs" in result["notes"]["fifo_refused"]


def test_refused_fifo_warns_once_and_the_results_say_so():
    without_right = ["setpriv", "--bounding-set=-sys_nice"] if os.geteuid() == 0 else []
    if without_right and not succeeds(*without_right, "true"):
        pytest.skip("setpriv cannot take root's right to SCHED_FIFO away")
    arguments = (*QUICK, "--variant", "seq,openmp-simple", "--fifo", "--format", "json")
    done = subprocess.run(
        [*without_right, PROGRAM, *arguments, "--threads", str(TEAM)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_RTPRIO, (0, 0)),
        capture_output=True,
        text=True,
    )
    (warning,) = done.stderr.splitlines()
    assert "without FIFO scheduling" in warning
    assert "CAP_SYS_NICE" in warning
    assert [result["scheduling"] for result in json.loads(done.stdout)["results"]] == ["normal"] * 2


@needs_gpu
@pytest.mark.parametrize("memory", ["pageable", "pinned", "managed"])
def test_gpu_copies_are_timed_in_each_memory_mode_and_leave_the_result_alone(memory, tmp_path):
    numpy = pytest.importorskip("numpy")
    arguments = ("run", "gemm", "--dataset", "SMALL", "--variant", "seq,cuda-simple")
    arguments += ("--memory", memory, "--counters", FAULTS, "--save-arrays", tmp_path)
    result = by_variant(results(*arguments))["cuda-simple"]
    assert (result["status"], result["memory"]) == ("ok", memory)
    assert min(result["copy_in_seconds"]["median"], result["copy_out_seconds"]["median"]) > 0
    assert "only ncu's metrics" in result["counters"][FAULTS]["reason"]
    saved = [numpy.load(tmp_path / "gemm" / name / "C.npy") for name in ("seq", "cuda-simple")]
    numpy.testing.assert_allclose(*saved, atol=1e-9)
