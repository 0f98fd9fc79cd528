# From a variant's file FILE to its module FILE.so, for built-in variants and for users' own.
uses_starpu = $(findstring "starpu/,$(file <$1))
uses_mkl = $(findstring "openmp/mkl.hpp",$(file <$1))
source_of_target = $(or $(SOURCE),$(patsubst $(BUILD)/%.so,%,$@))
if_on_starpu = $(if $(call uses_starpu,$(source_of_target)),$($1))
# $1: INCLUDES or LIBRARIES
blas_or_mkl = $($(if $(call uses_mkl,$(source_of_target)),MKL,BLAS)_$1)
# NAME.cl is built into the module of NAME.cpp.
device_code = $(wildcard $(patsubst %.cpp,%.cl,$(filter %.cpp,$1)))
EMBEDDING_FLAGS = $(patsubst %,-DPOLYBENCH_OPENCL_FILE='"%"',$(call device_code,$(source_of_target)))

# Those who include this file define `offload_model`, of a source.
model_of_target = $(call offload_model,$(source_of_target))
is_built_in_offload = $(filter %/openmp-target.cpp %/openacc.cpp,$1)
# The compiler brings its own -fopenmp, since GCC cannot offload with both that and -fopenacc.
OFFLOAD_MODULE = $(call offload_compiler,$(model_of_target),c++) $(call offload_module_flags,$(model_of_target),c++) \
  $(if $(call is_built_in_offload,$(source_of_target)),-DPOLYBENCH_RESIDENT_ARRAYS) \
  $(filter-out -fopenmp,$(CXX_MODULE_FLAGS))

%.cpp.so: private COMMAND = $(if $(model_of_target),$(OFFLOAD_MODULE),$(CXX) $(CXX_MODULE_FLAGS)) \
  $(call if_on_starpu,STARPU_INCLUDES) $(EMBEDDING_FLAGS)
%.cpp.so: private IDENTITY = $(CXX_IDENTITY)
%.cpp.so: private LIBRARIES = $(CXX_MODULE_LIBRARIES) $(call if_on_starpu,STARPU_LIBRARIES)
%.cu.so: private COMMAND = $(NVCC_MODULE)
%.cu.so: private IDENTITY = $(NVCC_VERSION)
%.cu.so: private LIBRARIES = $(NVCC_MODULE_LIBRARIES)

# $1: the reason why the module FILE.so of the target FILE.so.skipped is not built
skip = @mkdir -p $(@D) && printf '%s\n' $(call quote,$1) >$@
