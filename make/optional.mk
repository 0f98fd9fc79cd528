# The parts that may be installed and still not compile, such as an nvcc that refuses the system's g++.
# Such a part is left out, with its variants. Only `make all` insists on every part.
OPTIONAL_BACKENDS := $(filter-out seq openmp host,$(BACKENDS))

ifneq ($(filter runnable,$(MAKECMDGOALS)),)
$(OPTIONAL_BACKENDS:%=$(BUILD)/backends/%.so): private OPTIONAL_PART = the $(basename $(@F)) back end
$(GBENCH_OBJECT) $(GBENCH): private OPTIONAL_PART = polybench-gbench
endif

# $1: a variant's source
optional_backend = $(patsubst %,$(BUILD)/backends/%.so,$(filter $(OPTIONAL_BACKENDS),\
  $(if $(filter %.cu,$1)$(call offload_model,$1),cuda,\
  $(if $(filter %/opencl.cpp,$1),opencl,$(if $(call uses_starpu,$1),starpu)))))
why_no_backend = $(strip $(foreach backend,$(call optional_backend,$1),$(file <$(backend).skipped)))
