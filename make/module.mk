# Builds one module for the running harness: SOURCE.so from SOURCE, a copy of a user's variant or of
# a classic program, for the kernel in KERNEL_FOLDER. A classic program is built for one case, which
# ELEMENT_TYPE, SIZE_MACROS, PARAMETERS and ARGUMENTS describe.
include make/commands.mk
include make/variants.mk

BESIDE := -I$(dir $(SOURCE))beside
WHY_NOT := $(if $(filter %.cu,$(SOURCE)),$(WHY_NO_CUDA))
.DEFAULT_GOAL := $(SOURCE).so$(if $(WHY_NOT),.skipped)

$(SOURCE).so.skipped: FORCE
	$(call skip,$(WHY_NOT))

ifeq ($(suffix $(SOURCE)),.c)
$(SOURCE).so: private COMMAND = $(CC) $(CLASSIC_FLAGS) $(if $(call with_openmp_pragmas,$(SOURCE)),-fopenmp) \
  $(USER_CFLAGS)
$(SOURCE).so: private IDENTITY := $(call identity_of,$(CC))
$(SOURCE).so: $(SOURCE) $$(if_command_changed)
	$(call compile_classic,$<,$(KERNEL_FOLDER),$(shell echo $(ELEMENT_TYPE) | tr a-z A-Z),$(classic_backend),\
	  $(BESIDE) $(SIZE_MACROS) -DPOLYBENCH_PARAMETERS='$(PARAMETERS)' -DPOLYBENCH_ARGUMENTS='$(ARGUMENTS)')
else
$(SOURCE).so: $(SOURCE) $$(if_command_changed)
	$(call compile,-I$(KERNEL_FOLDER) $(BESIDE) $<)
endif

-include $(SOURCE).so.d
