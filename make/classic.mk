# The products of a user's classic program in C, C++ or CUDA, for ELEMENT_TYPE and with CASE_MACROS.
# A part of module.mk.
#
#   SOURCE.info      its debugging information as text, and its preprocessed text in SOURCE.info.i
#   SOURCE.i         its preprocessed text, and in SOURCE.i.c99 the same with run-time extents
#   SOURCE.capture   what its main passes to its kernel, and its debugging information beside that
#   SOURCE.made      the mark that TRANSFORM, a toolchain's command, has run in its folder
#   SOURCE.so        its module
TYPE_NAME := $(shell echo $(ELEMENT_TYPE) | tr a-z A-Z)
# SEQUENTIAL leaves the pragmas without effect. The program may still call OpenMP's library.
WANTS_OPENMP := $(if $(SEQUENTIAL)$(OFFLOAD),,$(OPENMP)$(call with_openmp_pragmas,$(SOURCE)))
OPENMP_FLAG := $(if $(WANTS_OPENMP),-fopenmp)

# A header beside the copy comes before ours of the same name.
HEADER_FOLDERS := utilities $(BESIDE) $(ELSEWHERE) $(KERNEL_FOLDER)
PROGRAM_FLAGS := -I. $(HEADER_FOLDERS:%=-I%) -DDATA_TYPE_IS_$(TYPE_NAME) $(CASE_MACROS) \
  -DPOLYBENCH_NO_INSTRUMENTS -DPOLYBENCH_NO_FLUSH_CACHE

ifeq ($(suffix $(SOURCE)),.cu)
for_host = $(addprefix -Xcompiler=,$1)
COMMAND = $(NVCC) $(CUDAHOSTCXX:%=-ccbin %) $(filter-out -std=%,$(VARIANT_NVCCFLAGS)) \
  $(call for_host,$(ARCH_FLAGS) $(OPENMP_FLAG)) $(USER_NVCCFLAGS) $(MACROS)
IDENTITY := $(NVCC_VERSION)
# CUDA 13 has dropped the old name.
PROGRAM_FLAGS += -x cu -DcudaThreadSynchronize=cudaDeviceSynchronize $(call for_host,-iquote$(BESIDE))
UNOPTIMISED := -Xcicc=-O0 -Xptxas=-O0 -Xcompiler=-O0,-g,-gdwarf-4
LINK_FLAGS := -cudart shared -Xlinker -z,muldefs $(subst --no-undefined$(comma),,$(NVCC_MODULE_LIBRARIES))
else
for_host = $1
IS_C := $(filter %.c,$(SOURCE))
COMPILER := $(or $(firstword $(OFFLOAD_COMPILER)),$(if $(IS_C),$(CC),$(CXX)))
# Only the module needs code for the device.
OFFLOAD_FLAGS = $(if $(filter %.so,$(MAKECMDGOALS)),$(wordlist 2,99,$(OFFLOAD_COMPILER)),\
  $(filter -fopenmp -fopenacc -noswitcherror -Wno-error=%,$(OFFLOAD_COMPILER)))
COMMAND = $(COMPILER) $(OFFLOAD_FLAGS) $(CLASSIC_FLAGS) $(OPENMP_FLAG) $(if $(IS_C),$(USER_CFLAGS),$(USER_CXXFLAGS)) $(MACROS)
IDENTITY := $(call identity_of,$(COMPILER))
IS_CLANG := $(findstring clang,$(shell $(COMPILER) --version 2>/dev/null))
PROGRAM_FLAGS += -x $(if $(IS_C),c,c++) -iquote $(BESIDE) $(if $(IS_CLANG),-Wno-unused-command-line-argument)
UNOPTIMISED := -O0 -g -gdwarf-4 -fno-lto $(if $(IS_CLANG),-femit-all-decls)
LINK_FLAGS = $(if $(IS_CLANG),-Wno-unused-command-line-argument) -Wl,--no-as-needed,-z,muldefs \
  $(filter -l%,$(COMMAND)) $(if $(and $(OPENMP),$(SEQUENTIAL)),-fopenmp) -lm
endif

COMPILE = $(CONFINE) $(COMMAND) $(PROGRAM_FLAGS)
PREPROCESS = $(COMPILE) -w -E $(call for_host,-dD) $<
read_debug_info = $(CONFINE) readelf --debug-dump=info $1

$(SOURCE).info: $(SOURCE) $$(if_command_changed)
	$(begin)
	$(filter-out -O%,$(COMPILE)) $(UNOPTIMISED) -w $(DEPENDENCY_FLAGS) -c $< -o $@.o
	$(PREPROCESS) -o $@.i
	$(call read_debug_info,$@.o) >$@ && rm $@.o
	$(finish)

# Sizes are names here, which #if takes for 0. So an #error about them means nothing.
$(SOURCE).i: $(SOURCE) $$(if_command_changed)
	$(begin)
	$(PREPROCESS) $(call for_host,-MMD -MF$@.d -MT$@) >$@ 2>/dev/null || test -s $@
	$(PREPROCESS) -DPOLYBENCH_USE_C99_PROTO >$@.c99 2>/dev/null || test -s $@.c99
	$(finish)

$(SOURCE).capture: $(SOURCE) $(LIBRARY_OBJECT) $$(if_command_changed)
	$(begin)
	$(filter-out -O%,$(COMPILE)) $(UNOPTIMISED) -w $(DEPENDENCY_FLAGS) -c $< -o $@.o
	$(CONFINE) $(COMMAND) $@.o $(LIBRARY_OBJECT) -o $@.program $(LINK_FLAGS) -fopenmp
	$(call read_debug_info,$@.o) >$@.info
	chmod +x $@.program && : >$@ && POLYBENCH_CAPTURE=$@ $(CONFINE) $@.program >/dev/null
	rm $@.o $@.program
	$(finish)

# The tool gets the flags that make the program's sizes run-time parameters. It sees its own
# installation, because TRANSFORM_FILES names that.
$(SOURCE).made: $(SOURCE) $$(if_command_changed)
	$(begin)
	$(PREPROCESS) $(call for_host,-MMD -MF$@.d -MT$@) -o /dev/null
	POLYBENCH_TOP="$$PWD" $(CONFINE) sh -c $(call quote,cd $(@D) && \
	  set -- $(HEADER_FOLDERS:%="-I$$POLYBENCH_TOP/%") -DDATA_TYPE_IS_$(TYPE_NAME) -DPOLYBENCH_USE_C99_PROTO $(CASE_MACROS) && \
	  $(TRANSFORM)) $(TRANSFORM_FILES) </dev/null
	touch $@
	$(finish)

$(SOURCE).so: $(SOURCE) $(LIBRARY_OBJECT) $$(if_command_changed)
	$(begin)
	$(COMPILE) $(call for_host,$(MODULE_FLAGS)) $(DEPENDENCY_FLAGS) -DPOLYBENCH_SOURCE='"$<"' \
	  -DPOLYBENCH_TYPE=$(ELEMENT_TYPE) -DPOLYBENCH_TYPES=POLYBENCH_MANIFEST_$(TYPE_NAME) \
	  $(if $(OFFLOAD),$(call offload_module_flags,$(OFFLOAD),$(LANGUAGE_OF_SOURCE))) \
	  -DPOLYBENCH_BACKEND='"$(or $(BACKEND),$(classic_backend))"' -c harness/module/copy_module.c -o $@.o
	$(CONFINE) $(COMMAND) -shared $@.o $(LIBRARY_OBJECT) -o $@ $(LINK_FLAGS) && rm $@.o
	$(finish)
