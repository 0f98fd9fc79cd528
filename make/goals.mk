# The goals that the top folder and the kernels' folders share. They run one after another, so that
# `deps` and `clean` finish first, and each hands its work to a parallel make of build.mk.
ROOT := $(dir $(lastword $(MAKEFILE_LIST)))..
.NOTPARALLEL:
MAKEFLAGS += --no-print-directory

export BUILD ?= build
JOBS ?= $(shell env -u OMP_NUM_THREADS nproc)
IN_PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))
BUILD_RULES = $(MAKE) $(IN_PARALLEL) -C $(ROOT) -f make/build.mk
POLYBENCH := $(if $(filter /%,$(BUILD)),,$(ROOT)/)$(BUILD)/polybench
PYTHON = $(firstword $(wildcard $(BUILD)/venv/bin/python) python3)

include $(ROOT)/make/user_flags.mk

option = $(if $(strip $2),$1=$(call quote,$(strip $2)))
RUN_OPTIONS = $(KERNEL) \
  $(call option,--variant,$(VARIANT)) \
  $(call option,--type,$(or $(TYPE_IN_FLAGS),$(TYPE))) \
  $(call option,--threads,$(THREADS)) \
  $(foreach size,$(SIZES_IN_FLAGS),--size=$(size)) \
  $(call option,--cc,$(if $(filter-out default,$(origin CC)),$(CC))) \
  $(call option,--cflags,$(USER_CFLAGS)) \
  $(call option,--cxxflags,$(USER_CXXFLAGS)) \
  $(call option,--nvccflags,$(USER_NVCCFLAGS)) \
  $(ARGS)
# A dataset in ARGS replaces the default one, and `check` has none.
ASKED_DATASET = $(or $(DATASET_IN_FLAGS),$(if $(filter-out file,$(origin DATASET)),$(DATASET)))
RUN_DATASET = $(or $(ASKED_DATASET),$(if $(filter --dataset%,$(ARGS)),,$(DATASET)))
RUN_COMMAND ?= $(POLYBENCH) run
RUN ?= $(RUN_COMMAND) $(call option,--dataset,$(RUN_DATASET)) $(RUN_OPTIONS)
BEFORE_RUN ?= build

.PHONY: build run check

build:
	+@$(BUILD_RULES) runnable KERNEL=$(call quote,$(KERNEL))

run: $(BEFORE_RUN)
	@$(RUN)

check: build
	@$(POLYBENCH) check $(call option,--dataset,$(ASKED_DATASET)) $(RUN_OPTIONS)
