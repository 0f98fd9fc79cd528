"""Listing devices and choosing one, among two that PoCL makes of the CPU."""

import json
import os

import pytest

from product import has_gpu, opencl_devices, polybench, preloaded, results

TWO = os.environ | {"POCL_DEVICES": "basic pthread"}
DEVICES = opencl_devices(env=TWO)
POCL = [device for device in DEVICES if "Portable" in device["platform"]]
RUN = ["run", "atax", "--dataset", "MINI", "--repeat", 1]

TELLS_ITS_DEVICE = """
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#define REAL(name) ((__typeof__(name)*)dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* status) {
  char name[256];
  REAL(clGetDeviceInfo)(device, CL_DEVICE_NAME, sizeof name, name, NULL);
  puts(name);
  return REAL(clCreateCommandQueue)(context, device, properties, status);
}
"""

needs_pocl = pytest.mark.skipif(len(POCL) != 2, reason="needs PoCL")


def device_of(*options, **environment):
    [result] = results(*RUN, "--variant", "opencl", *options, env=TWO | environment)
    return result["device"]


@needs_pocl
def test_the_list_has_the_cpu_and_every_device():
    table = polybench("devices", env=TWO).stdout
    assert table.startswith("CPU: ") and "L1" in table
    for device in DEVICES:
        assert f"Device {device['index']}, of opencl: {device['name']}" in table
        assert device["memory_bytes"] > 0 and device["driver"] and "cache_bytes" in device


@needs_pocl
def test_a_device_is_chosen_by_index_or_by_pattern():
    for device in POCL:
        assert device_of("--device", device["index"]) == device["name"]
        assert device_of("--device", f"PORTABLE*{device['name'].upper()}") == device["name"]


@needs_pocl
@pytest.mark.parametrize("selector", ["99", "nothing like it", "-1", "\x1b[2J"])
def test_no_match_lists_what_there_is(selector):
    done = polybench(*RUN, f"--device={selector}", env=TWO)
    assert (done.returncode, done.stdout, "\x1b" in done.stderr) == (2, "", False)
    assert all(device["name"] in done.stderr for device in DEVICES)


@needs_pocl
@pytest.mark.parametrize("variable", ["OMPI_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID"])
def test_local_ranks_take_the_devices_in_turn(variable):
    taken = [device_of("--device", "portable", **{variable: str(rank)}) for rank in range(3)]
    assert taken == [POCL[rank % 2]["name"] for rank in range(3)]
    if DEVICES == POCL:
        assert device_of(**{variable: "1"}) == POCL[1]["name"]


@needs_pocl
def test_the_choice_reaches_the_worker(tmp_path):
    spy = preloaded(TELLS_ITS_DEVICE, tmp_path)
    for device in POCL:
        options = ["--variant", "opencl", "--device", device["index"]]
        [result] = results(*RUN, *options, env=TWO | spy)
        assert result["printed"].strip() + " (OpenCL)" == device["name"]


@needs_pocl
def test_choosing_a_device_leaves_the_cpu_variants_in():
    found = results(*RUN, "--variant", "seq,opencl,cuda", "--device", "portable", env=TWO)
    assert {result["variant"]: result["status"] for result in found} == {
        "seq": "ok",
        "cuda": "skipped",
        "opencl": "ok",
    }


@pytest.mark.skipif(not has_gpu(), reason="there is no NVIDIA GPU")
def test_each_cuda_device_can_be_chosen():
    listed = json.loads(polybench("devices", "--format", "json").stdout)["devices"]
    cards = [device for device in listed if device["backend"] == "cuda"]
    assert cards
    for card in cards:
        [result] = results(*RUN, "--variant", "cuda", "--device", card["index"])
        assert result["device"] == card["name"]
