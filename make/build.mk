# The build rules. goals.mk runs them from the top folder.
#   runnable     the harness, and those variants of the chosen kernels that can run here
#   everything   the same, with CUDA code even where there is no GPU
include make/commands.mk

chosen = $(subst $(comma), ,$(shell echo $(call quote,$1) | tr A-Z a-z))
CHOSEN_KERNELS := $(if $(KERNEL),$(call chosen,$(KERNEL)))
CHOSEN_VARIANTS := $(if $(VARIANT),$(call chosen,$(VARIANT)))
FOLDERS := $(if $(KERNEL),$(foreach folder,$(KERNEL_FOLDERS),\
  $(if $(filter $(CHOSEN_KERNELS),$(folder) $(subst /, ,$(folder))),$(folder))),$(KERNEL_FOLDERS))
classic_source = $1/$(notdir $1).c

include make/harness.mk
include make/gbench.mk
include make/optional.mk
include make/kernels.mk

.PHONY: runnable everything clean clean-kernels
runnable everything: harness kernels
	@$(if $(CUDA_ADVICE),echo $(call quote,  $(CUDA_ADVICE)) >&2,:)

clean-kernels:
	$(Q)rm -rf $(FOLDERS:%=$(BUILD)/%) $(CLASSIC_PROGRAMS)

# Only what the rules make: results, reports and the user's own files may lie in the same folder.
BUILT := polybench all-commands polybench-gbench unit-tests executor.so
BUILT += $(foreach suffix,command d skipped failed,$(BUILT:%=%.$(suffix))) build-facts source-folder \
  backends harness utilities tests openmp opencl cuda cache lint ports portable \
  test-cache unit-tests.xml pytest.xml \
  $(sort $(foreach folder,$(KERNEL_FOLDERS),$(firstword $(subst /, ,$(folder)))))
clean: clean-kernels
	$(Q)rm -rf $(if $(wildcard $(BUILD)/source-folder),$(BUILT:%=$(BUILD)/%) $(BUILD)/polybench-lab_*.deb)

-include $(shell find $(addprefix $(BUILD)/,harness tests utilities backends $(FOLDERS)) -name '*.d' 2>/dev/null)
