# make deps run    install what is missing, build, measure every kernel at MEDIUM, write a report
# make help        the other goals and the settings
DATASET ?= MEDIUM
RUN_COMMAND = make/run_and_report.sh '$(BUILD)'
include make/goals.mk

.DEFAULT_GOAL := build
.PHONY: all install package deps offload test test-full lint format clean help

all:
	+@$(BUILD_RULES) everything

PREFIX ?= /usr/local
# Some shells leave the tilde of PREFIX=~/... as it is.
FULL_PREFIX = $(if $(filter ~/%,$(firstword $(PREFIX))),$(subst ~/,$(HOME)/,$(PREFIX)),$(PREFIX))
install: build
	+@$(BUILD_RULES) all-commands
	@packaging/install.sh '$(BUILD)' $(call quote,$(DESTDIR)$(FULL_PREFIX))

PORTABLE_FLAGS = $(if $(filter aarch64,$(shell uname -m)),-march=armv8-a,-march=x86-64-v2)
package:
	+@$(BUILD_RULES) everything BUILD='$(BUILD)/portable' \
	  ARCH_FLAGS=$(call quote,$(or $(ARCH_FLAGS),$(PORTABLE_FLAGS))) CUDA_ARCH=$(call quote,$(or $(CUDA_ARCH),75 80 90))
	@packaging/package.sh '$(BUILD)/portable' '$(BUILD)'

deps:
	@make/deps.sh '$(BUILD)' $(if $(filter test test-full lint format,$(MAKECMDGOALS)),test) \
	  $(if $(filter test-full,$(MAKECMDGOALS)),full) $(if $(filter lint format,$(MAKECMDGOALS)),lint) \
	  $(filter package offload,$(MAKECMDGOALS))

# `make deps offload` also installs the compilers that this build looks for.
offload: build

test test-full:
	+@$(BUILD_RULES) runnable unit-tests
	@$(BUILD)/unit-tests --gtest_brief=1 --gtest_output=xml:$(BUILD)/unit-tests.xml
	@POLYBENCH_BUILD='$(BUILD)' $(PYTHON) -m pytest -q -n $(JOBS) --dist loadfile --junit-xml=$(BUILD)/pytest.xml \
	  $(if $(filter test,$@),-m 'not full') $(PYTEST_ARGS)

lint format:
	@$(MAKE) $(IN_PARALLEL) -f make/lint.mk $@

clean:
	+@$(BUILD_RULES) clean

help:
	@cat make/help.txt
