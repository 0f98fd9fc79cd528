# The modules and the classic program of each chosen kernel.
include make/variants.mk

is_chosen = $(if $(CHOSEN_VARIANTS),$(filter $(CHOSEN_VARIANTS) $(subst $(comma), ,$(VARIANT)) $(ARGS),\
  $(notdir $1 $(basename $1))),yes)
# Make cannot spell a name such as "mine (2).cpp". The harness compiles those by itself.
PLAIN_SOURCES := $(shell printf '%s\n' $(FOLDERS:%=%/*.cu) $(FOLDERS:%=%/*.cpp) | LC_ALL=C grep -x '[-A-Za-z0-9_./]*')
# It also compiles users' files with offload directives.
OFFLOADING_SOURCES := $(call with_offload_directives,$(filter %.cpp,$(PLAIN_SOURCES)))
OWN_OFFLOADING_SOURCES := $(filter-out $(call is_built_in_offload,$(OFFLOADING_SOURCES)),$(OFFLOADING_SOURCES))
VARIANT_SOURCES := $(foreach file,$(filter-out $(OWN_OFFLOADING_SOURCES),$(PLAIN_SOURCES)),\
  $(if $(call is_chosen,$(file)),$(file)))
offload_model = $(basename $(notdir $(call is_built_in_offload,$1)))
why_not = $(strip $(or \
  $(if $(call offload_model,$1),$(call why_no_offload,$(call offload_model,$1),c++)),\
  $(if $(filter %.cu,$1),$(WHY_NO_CUDA_BUILD)),\
  $(if $(filter %/cuda.cu,$1),$(WHY_NO_TUNED_CUDA)),\
  $(if $(filter %/cublas.cu,$1),$(WHY_NO_CUBLAS)),\
  $(if $(filter %/blas.cpp,$1),$(WHY_NO_BLAS)),\
  $(if $(filter %/opencl.cpp,$1),$(WHY_NO_OPENCL_BUILD)),\
  $(if $(call uses_starpu,$1),$(WHY_NO_STARPU)),\
  $(if $(call uses_mkl,$1),$(WHY_NO_MKL))))
SKIPPED_SOURCES := $(foreach file,$(VARIANT_SOURCES),$(if $(call why_not,$(file)),$(file)))

VARIANT_MODULES := $(patsubst %,$(BUILD)/%.so,$(filter-out $(SKIPPED_SOURCES),$(VARIANT_SOURCES)))
SKIP_NOTES := $(SKIPPED_SOURCES:%=$(BUILD)/%.so.skipped)
PROBLEM_MODULES := $(FOLDERS:%=$(BUILD)/%/problem.so)
REFERENCE_MODULES := $(FOLDERS:%=$(BUILD)/%/reference.so)
SEQ_MODULES := $(FOLDERS:%=$(BUILD)/%/seq.so)
CLASSIC_PROGRAMS := $(foreach folder,$(FOLDERS),$(folder)/$(notdir $(folder)))

.PHONY: kernels classic-programs
kernels: $(VARIANT_MODULES) $(PROBLEM_MODULES) $(REFERENCE_MODULES) $(SEQ_MODULES) $(SKIP_NOTES)
classic-programs: $(CLASSIC_PROGRAMS)
	@:

COMPILE_VARIANT := $(if $(and $(BUILDING_TO_RUN),$(filter runnable,$(MAKECMDGOALS))),compile_or_note_failure,compile)
skip_module = @mkdir -p $(@D) && rm -f $@ $@.failed && printf '%s\n' $(call quote,$1) >$@.skipped
$(VARIANT_MODULES): $(BUILD)/%.so: % $$(call device_code,$$*) $$(if_command_changed) \
    | $(LIBRARY_OBJECT) $$(call optional_backend,$$*)
	$(if $(call why_no_backend,$<),$(call skip_module,$(call why_no_backend,$<)),\
	  $(call $(if $(OPTIONAL_PART),compile,$(COMPILE_VARIANT)),$<))

# An offloading compiler may be installed and still not work.
$(foreach file,$(call is_built_in_offload,$(if $(filter runnable,$(MAKECMDGOALS)),$(VARIANT_SOURCES))),\
  $(BUILD)/$(file).so): private OPTIONAL_PART = $(model_of_target)

$(SKIP_NOTES): $(BUILD)/%.so.skipped: FORCE
	$(call skip,$(call why_not,$*))

$(PROBLEM_MODULES): private COMMAND = $(CXX) $(HARNESS_FLAGS) -O1 $(MODULE_FLAGS) -shared
$(PROBLEM_MODULES): private IDENTITY = $(CXX_IDENTITY)
$(PROBLEM_MODULES): $(BUILD)/%/problem.so: harness/module/problem_module.cpp $$(if_command_changed)
	$(call compile,-I$* $<)

# Both are the classic kernel with run-time sizes. Only seq sees OpenMP's pragmas, and neither sees CC
# or EXT_CFLAGS: with those, the harness compiles seq again for each case.
folder = $(patsubst $(BUILD)/%/,%,$(dir $@))
is_integer = $(findstring POLYBENCH_DEFAULT_TYPE int,$(file <$(folder)/$(notdir $(folder)).h))
$(REFERENCE_MODULES) $(SEQ_MODULES): private IDENTITY = $(CC_IDENTITY)
$(REFERENCE_MODULES): private COMMAND = $(PROJECT_CC) $(CLASSIC_FLAGS) $(SANITIZER_FLAGS)
$(REFERENCE_MODULES): private TYPES = $(if $(is_integer),INT,DOUBLE)
$(SEQ_MODULES): private COMMAND = $(PROJECT_CC) $(CLASSIC_FLAGS) $(SANITIZER_FLAGS) \
  $(if $(filter $(call classic_source,$(folder)),$(WITH_PRAGMAS)),-fopenmp -foffload=disable)
$(SEQ_MODULES): private TYPES = $(if $(is_integer),INT,FLOAT DOUBLE)
WITH_PRAGMAS := $(call with_openmp_pragmas,$(foreach each,$(FOLDERS),$(call classic_source,$(each))))
$(REFERENCE_MODULES) $(SEQ_MODULES): $$(call classic_source,$$(folder)) $(LIBRARY_OBJECT) $$(if_command_changed)
	$(call compile_classic,$<,$(folder),$(TYPES),$(classic_backend),-DPOLYBENCH_USE_C99_PROTO)

# The classic program prints its time unless told to do something else. It takes a second to compile,
# so it is never assumed to be up to date. FMA would change the last digits of a dump.
upper_case = $(shell echo $(call quote,$1) | tr a-z A-Z)
# Offload directives choose the compiler, unless the user has.
classic_model = $(if $(and $(filter file,$(origin CC)),$(call with_offload_directives,$@.c)),\
  $(shell make/offload_model.sh $(CC) -fopenmp -E -Iutilities -I$(@D) $(CFLAGS) $(EXT_CFLAGS) $@.c))
classic_offloader = $(foreach model,$(classic_model),$(call offload_compiler,$(model),c))
$(CLASSIC_PROGRAMS): FORCE
	@$(foreach model,$(classic_model),$(if $(call why_no_offload,$(model),c),\
	  echo $(call quote,  $(@F) is compiled for the host: $(call why_no_offload,$(model),c)) >&2))
	$(Q)$(or $(classic_offloader),$(CC) $(if $(filter $@.c,$(WITH_PRAGMAS)),-fopenmp)) $(CLASSIC_FLAGS) \
	  $(if $(INSTRUMENT_FLAGS),,-DPOLYBENCH_TIME) \
	  $(if $(filter %DUMP_ARRAYS,$(INSTRUMENT_FLAGS)),-ffp-contract=off) \
	  $(if $(DATASET),-D$(call upper_case,$(DATASET))_DATASET) $(if $(TYPE),-DDATA_TYPE=$(TYPE)) \
	  -Iutilities -I$(@D) utilities/polybench.c $@.c $(CFLAGS) $(EXT_CFLAGS) -o $@ -lm \
	  $(if $(filter -DPOLYBENCH_PAPI%,$(INSTRUMENT_FLAGS)),$(or $(PAPI_LIBRARIES),-lpapi))
