# Splits the user's EXT_*FLAGS. Macros for a dataset, a size or a type become options of the run,
# because the harness takes them at run time and -DN=500 would break CUDA's own headers.
ROOT ?= .
comma := ,
quote = '$(subst ','\'',$1)'

folders_with = $(patsubst $(ROOT)/%/$1,%,$(wildcard $(ROOT)/*/*/$1 $(ROOT)/*/*/*/$1))
KERNEL_FOLDERS := $(filter $(call folders_with,Makefile),$(call folders_with,problem.hpp))

# "-D N=5" and "-DN=5" are the same.
joined_macros = $(subst -D ,-D,$(strip $1))
ALL_USER_FLAGS := $(call joined_macros,$(EXT_CFLAGS) $(EXT_CXXFLAGS) $(EXT_NVCCFLAGS))
ifneq ($(filter -D%,$(ALL_USER_FLAGS)),)
SIZE_NAMES := $(sort $(shell sed -n 's/^.define \([A-Za-z0-9_]*\) POLYBENCH_BY_DATASET.*/\1/p' \
  $(foreach folder,$(KERNEL_FOLDERS),$(ROOT)/$(folder)/$(notdir $(folder)).h)))
endif
SIZE_PATTERNS := $(SIZE_NAMES:%=-D%=%)
CASE_PATTERNS := $(SIZE_PATTERNS) -D%_DATASET -DDATA_TYPE_IS_% -DDATA_TYPE=%

SIZES_IN_FLAGS := $(patsubst -D%,%,$(filter $(SIZE_PATTERNS),$(ALL_USER_FLAGS)))
DATASET_IN_FLAGS := $(lastword $(patsubst -D%_DATASET,%,$(filter -D%_DATASET,$(ALL_USER_FLAGS))))
TYPE_IN_FLAGS := $(lastword $(patsubst -DDATA_TYPE=%,%,$(patsubst -DDATA_TYPE_IS_%,%,\
  $(filter -DDATA_TYPE_IS_% -DDATA_TYPE=%,$(ALL_USER_FLAGS)))))

without_case_macros = $(filter-out $(CASE_PATTERNS),$(call joined_macros,$1))
USER_CFLAGS := $(call without_case_macros,$(EXT_CFLAGS))
USER_CXXFLAGS := $(call without_case_macros,$(EXT_CXXFLAGS))
USER_NVCCFLAGS := $(call without_case_macros,$(EXT_NVCCFLAGS))

# Options with which the classic program measures or dumps by itself.
INSTRUMENT_FLAGS := $(filter $(foreach option,TIME GFLOPS PAPI CYCLE_ACCURATE_TIMER DUMP_ARRAYS,\
  -DPOLYBENCH_$(option) -DPOLYBENCH_$(option)=%),$(call joined_macros,$(EXT_CFLAGS) $(CFLAGS)))

# With these goals, a variant that does not compile costs only its own result.
ifneq ($(filter run check,$(MAKECMDGOALS)),)
export BUILDING_TO_RUN := yes
endif
