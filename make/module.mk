# Builds one product of SOURCE, which is a copy of a user's file, for the running harness. That of a
# variant for the kernel in KERNEL_FOLDER is the module SOURCE.so. classic.mk has those of a classic
# program. CONFINER is the program that confines the compiler, if it is to be, and HIDDEN is what --hide names.
# OFFLOAD is the model of its offload directives, if it has any. The harness watches the headers, by content and not by date.

# A classic program is built several times over, so the search for what it cannot use is left out.
ifneq ($(ELEMENT_TYPE),)
package_flags :=
ifeq ($(filter %.cu,$(SOURCE))$(OFFLOAD),)
NVCC :=
GPU_ARCHS :=
endif
endif
include make/commands.mk
include make/variants.mk

# Links to the file's own folder, and to any others in which its headers are looked for.
BESIDE := $(dir $(SOURCE))beside
ELSEWHERE := $(wildcard $(dir $(SOURCE))elsewhere-*)
CONFINE := $(if $(CONFINER),$(CONFINER) confine $(dir $(SOURCE)) $(HIDDEN:%=--hide=%))
ifneq ($(findstring blas,$(HIDDEN)),)
blas_or_mkl :=
WHY_NO_CUBLAS := it is hidden
endif
offload_model = $(OFFLOAD)
LANGUAGE_OF_SOURCE := $(if $(filter %.c,$(SOURCE)),c,c++)
OFFLOAD_COMPILER := $(if $(OFFLOAD),$(call offload_compiler,$(OFFLOAD),$(LANGUAGE_OF_SOURCE)))
WHY_NOT := $(if $(filter %.cu,$(SOURCE)),$(WHY_NO_CUDA),$(or $(call missing_in,$(OFFLOAD_COMPILER)),\
  $(if $(call uses_starpu,$(SOURCE)),$(WHY_NO_STARPU)),\
  $(if $(call uses_mkl,$(SOURCE)),$(WHY_NO_MKL))))

ifneq ($(WHY_NOT),)
$(MAKECMDGOALS): FORCE
	@rm -f $@ && printf '%s\n' $(call quote,$(WHY_NOT)) >$@.skipped

else ifneq ($(ELEMENT_TYPE),)
include make/classic.mk

else
USER_CXXFLAGS += $(MACROS)
USER_NVCCFLAGS += $(MACROS)
$(SOURCE).so: $(SOURCE) $$(if_command_changed)
	$(call compile,-I$(KERNEL_FOLDER) -I$(BESIDE) $<)
COMPILE = $(CONFINE) $(CXX) $(CXX_MODULE_FLAGS) -I$(KERNEL_FOLDER) -I$(BESIDE)
endif

# The model of its offload directives, or nothing.
ifeq ($(WHY_NOT),)
$(SOURCE).offload: $(SOURCE) FORCE
	make/offload_model.sh $(COMPILE) -fopenmp -w -E $< >$@
endif
