# polybench-gbench, the front end for Google Benchmark. A build of chosen kernels goes without it.
GBENCH := $(BUILD)/polybench-gbench
GBENCH_LIBRARIES := $(call package_flags,--libs 'benchmark >= 1.7')

$(GBENCH_OBJECT): private HARNESS_FLAGS += $(call package_flags,--cflags benchmark)
$(GBENCH): private FRONT_END_LIBRARIES = $(GBENCH_LIBRARIES)
$(GBENCH): $(GBENCH_OBJECT) $(CORE_OBJECTS)

.PHONY: gbench
gbench: $(if $(GBENCH_LIBRARIES),$(GBENCH))
	@$(if $(GBENCH_LIBRARIES),:,echo '  no polybench-gbench: it needs Google Benchmark 1.7 or later (make deps)' >&2)

runnable everything: $(if $(KERNEL),,gbench)
