# make deps run    install what is missing, build, measure every kernel at MEDIUM, write a report
# make help        the other goals and the settings
DATASET ?= MEDIUM
RUN_COMMAND = make/run_and_report.sh '$(BUILD)'
include make/goals.mk

.DEFAULT_GOAL := build
.PHONY: all deps test test-full lint format clean help

all:
	+@$(BUILD_RULES) everything

deps:
	@make/deps.sh '$(BUILD)' $(if $(filter test test-full lint format,$(MAKECMDGOALS)),test) \
	  $(if $(filter test-full,$(MAKECMDGOALS)),full) $(if $(filter lint format,$(MAKECMDGOALS)),lint)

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
