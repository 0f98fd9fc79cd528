# The formatter and the linters, on all code. A file that passed clang-tidy is passed over until it or
# any header changes.
include make/commands.mk

CLANG_FORMAT ?= clang-format-22
CLANG_TIDY ?= clang-tidy-22
VENV := $(BUILD)/venv/bin

FILES := $(wildcard $(shell git ls-files --cached --others --exclude-standard))
HEADERS := $(filter %.h %.hpp %.cuh,$(FILES))
SOURCES := $(filter %.c %.cpp %.cu,$(FILES))
DEVICE_SOURCES := $(filter %.cl,$(FILES))
PYTHON_SOURCES := $(filter-out tests/% python/variants/%,$(filter %.py,$(FILES)))
# As in the build, a folder of the harness is read as one unit: its headers take most of the time.
UNITS := $(filter-out harness/module/ harness/probes/,$(sort $(dir $(filter harness/%.cpp tests/unit/%.cpp,$(SOURCES)))))
# clang-tidy needs the CUDA toolkit's headers. Each mkl.cpp only includes a blas.cpp.
TIDIED := $(UNITS:%=%unit) $(filter-out $(addsuffix %.cpp,$(UNITS)) $(if $(WHY_NO_CUDA),%.cu) %/mkl.cpp,$(SOURCES))

.PHONY: lint format quick-lint
lint: quick-lint $(TIDIED:%=$(BUILD)/lint/%.passed)

quick-lint:
	$(Q)$(CLANG_FORMAT) --dry-run --Werror $(HEADERS) $(SOURCES) $(DEVICE_SOURCES)
	$(Q)shellcheck $(filter %.sh %.bash .ci/run .ci/ports .ci/syntax-only,$(FILES))
	$(Q)$(VENV)/ruff format --quiet --check
	$(Q)$(VENV)/ruff check --quiet
	$(Q)$(VENV)/mypy $(PYTHON_SOURCES)
	$(Q)for framework in python/variants/*; do $(VENV)/mypy --allow-untyped-decorators --no-error-summary $$framework/*.py || exit; done

format:
	$(Q)$(CLANG_FORMAT) -i $(HEADERS) $(SOURCES) $(DEVICE_SOURCES)
	$(Q)$(VENV)/ruff format --quiet

# gcc's omp.h alone: the rest of its folder would replace clang's own intrinsics.
$(BUILD)/lint/include/omp.h:
	@mkdir -p $(@D) && sed 's/__malloc__ *([^)]*)/__malloc__/' "$$($(PROJECT_CC) -print-file-name=include/omp.h)" >$@

# Files that belong to no kernel but are compiled for one are read as part of atax.
SAMPLE := linear-algebra/kernels/atax
kernel_of = $(or $(filter %/$(notdir $(patsubst %/,%,$(dir $1))),$(KERNEL_FOLDERS)),$(SAMPLE))
tidy_flags = -I. -Iutilities -I$(call kernel_of,$1) -isystem $(BUILD)/lint/include $(LOCAL_INCLUDES) \
  $(BLAS_INCLUDES) $(TIDY_FLAGS$(suffix $1))
TIDY_FLAGS.c := -fopenmp $(PAPI_FLAGS) -DPOLYBENCH_SOURCE='"atax.c"' -DPOLYBENCH_FUNCTION=kernel_atax \
  -DPOLYBENCH_TYPE=DOUBLE -DPOLYBENCH_TYPES=2 -DPOLYBENCH_BACKEND='"seq"'
TIDY_FLAGS.cpp := -std=c++20 -fopenmp $(ARCH_FLAGS) $(STARPU_INCLUDES) -DPOLYBENCH_OPENCL_FILE='"opencl.cl"'
TIDY_FLAGS.cu := -std=c++20 -x cuda --cuda-host-only --cuda-path=$(CUDA_FOLDER) -nocudalib \
  -isystem $(CUDA_FOLDER)/include/cccl -Wno-unknown-cuda-version -include make/lint_intrinsics.cuh

tidy = $(CLANG_TIDY) --quiet --config-file=.clang-tidy $1 -- $(call tidy_flags,$1) >$@ 2>&1 || { cat $@; false; }

$(BUILD)/lint/%.passed: % $(HEADERS) .clang-tidy | $(BUILD)/lint/include/omp.h
	$(Q)mkdir -p $(@D) && $(call tidy,$<)

$(BUILD)/lint/%/unit.passed: $$(wildcard $$*/*.cpp) $(HEADERS) .clang-tidy | $(BUILD)/lint/include/omp.h
	$(Q)mkdir -p $(@D) && printf '#include "%s"\n' $(filter %.cpp,$^) >$(@D)/unit.cpp
	$(Q)$(call tidy,$(@D)/unit.cpp)
