# `make profile VARIANT=NAME`: one variant in one process, under ncu if it is CUDA and else under perf.
PROFILED_SOURCE = $(filter $(VARIANT) $(VARIANT).cu,$(filter %.cu,$(wildcard *.cu) $(notdir $(subst =, ,$(ARGS)))))
PROFILER ?= $(if $(PROFILED_SOURCE),ncu,perf)
PROFILED_RUN = --in-process $(call option,--dataset,$(or $(ASKED_DATASET),$(if $(filter --dataset%,$(ARGS)),,LARGE))) \
  $(RUN_OPTIONS)
PERF_DATA = $(shell realpath -m --relative-to=. $(dir $(POLYBENCH))perf.data)

# `check` launches the case's kernels with no trial case, flush or delay among them. Locking the
# clocks would change the GPU for its other users, and give times that no run has.
profile_with_ncu = ncu --clock-control none --launch-count 100 --print-summary per-kernel $(PROFILER_FLAGS) \
  $(POLYBENCH) check $(PROFILED_RUN)
profile_with_perf = perf record --quiet -o $(PERF_DATA) $(PROFILER_FLAGS) -- \
  $(POLYBENCH) run --cache warm $(PROFILED_RUN) && \
  perf report -i $(PERF_DATA) --stdio --quiet --sort dso,symbol --column-widths 7,24,70 --percent-limit 1 && \
  echo 'reference.so and polybench are the checking. For more: perf report -i $(PERF_DATA)'

.PHONY: profile profiler
profile: profiler build
	@$(profile_with_$(PROFILER))

profiler:
	$(if $(filter 1,$(words $(subst $(comma), ,$(VARIANT)))),,$(error name one variant: make profile VARIANT=NAME))
	$(if $(profile_with_$(PROFILER)),,$(error PROFILER must be ncu or perf))
	$(if $(shell command -v $(PROFILER)),,$(error $(PROFILER) was not found: install \
	  $(if $(filter ncu,$(PROFILER)),NVIDIA Nsight Compute,linux-perf)))
