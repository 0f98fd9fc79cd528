# How each kind of file is compiled, for build.mk and for module.mk.
include make/user_flags.mk
include make/detect.mk
include make/offload.mk

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.PHONY: FORCE

SANITIZER_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -g1)
WARNINGS := -Wall -Wextra -Wno-unknown-pragmas -Wno-psabi $(if $(WERROR),-Werror)
MODULE_FLAGS := -fPIC -fvisibility=hidden

CLASSIC_FLAGS := -O3 $(ARCH_FLAGS)
HARNESS_FLAGS := -std=c++20 -I. -Iutilities $(WARNINGS) $(SANITIZER_FLAGS) $(LOCAL_INCLUDES)
# Without -ffp-contract=fast, clang makes no FMA of std::experimental::simd's arithmetic.
# Sanitized code is not for timing, and takes minutes to compile at -O3.
VARIANT_CXXFLAGS := -std=c++20 $(if $(SANITIZE),-O1,-O3) $(ARCH_FLAGS) -ffp-contract=fast -fopenmp $(SANITIZER_FLAGS)
VARIANT_NVCCFLAGS := -std=c++20 -O3 -lineinfo --expt-relaxed-constexpr \
  $(foreach arch,$(CUDA_ARCHS),-gencode=arch=compute_$(arch),code=[sm_$(arch),compute_$(arch)])

# The back end borrows the OpenMP runtime of the variant, which must therefore bring one.
CXX_MODULE_FLAGS = $(VARIANT_CXXFLAGS) $(WARNINGS) $(MODULE_FLAGS) -I. -Iutilities $(call blas_or_mkl,INCLUDES) \
  $(USER_CXXFLAGS) -shared
CXX_MODULE_LIBRARIES = $(LIBRARY_OBJECT) -Wl,--as-needed $(call blas_or_mkl,LIBRARIES) -Wl,--no-as-needed \
  $(if $(SANITIZE),,-Wl,--no-undefined)

# The shared CUDA runtime, so that the back end and a variant see the same errors and streams.
NVCC_MODULE = $(NVCC) $(CUDAHOSTCXX:%=-ccbin %) $(VARIANT_NVCCFLAGS) $(if $(WERROR),-Werror all-warnings) \
  $(addprefix -Xcompiler=,$(MODULE_FLAGS)) -I. -Iutilities $(USER_NVCCFLAGS) -shared -cudart shared
NVCC_MODULE_LIBRARIES = -Xlinker --no-undefined,--as-needed,-rpath,$(CUDA_LIBRARY_FOLDER) \
  $(if $(WHY_NO_CUBLAS),,-lcublas -lcusolver)

LIBRARY_OBJECT := $(BUILD)/utilities/polybench.o

ifeq ($(ELEMENT_TYPE),)
CC_IDENTITY := $(call identity_of,$(PROJECT_CC))
CXX_IDENTITY := $(call identity_of,$(CXX))
endif

# Each target has a COMMAND, and an IDENTITY of its compiler. They are kept in TARGET.command, and the
# target is built again when they change. The harness stores that line with each result.
hash := \#
signature = $(strip $(COMMAND) $(hash)$(IDENTITY) $(LIBRARIES))
differ = $(or $(subst $1,,$2),$(subst $2,,$1))
if_command_changed = $(if $(call differ,$(signature),$(strip $(file <$@.command))),FORCE)
Q := $(if $(V),,@)
# What module.mk puts before a compiler that reads a user's file.
CONFINE :=

define begin
@mkdir -p $(@D) && rm -f $@ $@.command $@.skipped $@.failed
$(if $(V),,@echo '  build' $(call quote,$(patsubst $(BUILD)/%,%,$@)) >&2)
endef
finish = @printf '%s\n' $(call quote,$(signature)) >$@.command
DEPENDENCY_FLAGS = -MMD -MP -MF $@.d -MT $@

# $1: what follows the COMMAND. A target with an OPTIONAL_PART may fail: see optional.mk.
define compile
$(begin)
$(Q)$(if $(OPTIONAL_PART),make/try_to_build.sh '$(OPTIONAL_PART)' $@ )$(CONFINE) $(COMMAND) $(DEPENDENCY_FLAGS) $1 -o $@ $(LIBRARIES)
$(finish)
endef

# The same, but a failure is only written down, for the harness to report as that variant's result.
COMPILE_SECONDS ?= 600
define compile_or_note_failure
$(begin)
$(Q)if timeout --verbose $(COMPILE_SECONDS) $(COMMAND) $(DEPENDENCY_FLAGS) $1 -o $@ $(LIBRARIES) 2>$@.failed; \
  then cat $@.failed >&2; rm $@.failed; else rm -f $@; echo '  $1 does not compile' >&2; fi
$(finish)
endef

# A classic program as a module: one object for each of its types, linked with the library.
# $1: the source; $2: the kernel's folder; $3: its types; $4: the back end; $5: more flags
define compile_classic
$(begin)
$(Q)for type in $3; do \
  $(COMMAND) $(MODULE_FLAGS) $(DEPENDENCY_FLAGS) -I. -Iutilities -I$2 -DDATA_TYPE_IS_$$type \
    -DPOLYBENCH_TYPE=$$type -DPOLYBENCH_SOURCE='"$1"' -DPOLYBENCH_BACKEND='"$4"' \
    -DPOLYBENCH_FUNCTION=kernel_$(subst -,_,$(notdir $2)) $5 \
    -Wno-unused-command-line-argument -c harness/module/classic_module.c -o $@.$$type.o || exit; done
$(Q)$(COMMAND) -Wno-unused-command-line-argument -shared $(3:%=$@.%.o) $(LIBRARY_OBJECT) -o $@ \
  -Wl,--no-as-needed,-z,muldefs -lm && rm $(3:%=$@.%.o)
$(finish)
endef

# Students parallelise the classic program by adding pragmas to it.
with_openmp_pragmas = $(shell grep -ls "^[[:space:]]*$(hash)[[:space:]]*pragma[[:space:]]*omp" $1 /dev/null)
classic_backend = $(if $(filter -fopenmp% -qopenmp -lgomp -lomp -ftree-parallelize-loops%,$(COMMAND)),openmp,seq)
