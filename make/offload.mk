# Files with `omp target` or `acc` directives. A model is openmp-target or openacc.

with_offload_directives = $(shell grep -lsE '^\s*$(hash)\s*pragma\s+(omp\s+target|acc)\b' $1 /dev/null)

# $1: the model; $2: c or c++; $3: the GPU's architectures, or none for the host. Each is asked once.
offload_answer = $(call remembered,offload_$1_$2_$(words $3),CUDA_FOLDER=$(call quote,$(CUDA_FOLDER)) \
  OFFLOAD_CUDA=$(call quote,$(OFFLOAD_CUDA)) make/offload_command.sh $1 $2 '$3' \
  $(call quote,$(if $(filter c,$2),$(OFFLOAD_CC),$(OFFLOAD_CXX))))
remembered = $(if $($1),,$(eval $1 := $$(shell $$2)))$($1)
missing_in = $(if $(filter !,$(firstword $1)),$(wordlist 2,99,$1))

# $1: the model; $2: the language
why_no_offload = $(or $(subst $(NO_GPU_HINT),,$(WHY_NO_GPU)),$(call missing_in,$(call offload_answer,$1,$2,$(CUDA_ARCHS))))
offload_compiler = $(call offload_answer,$1,$2,$(if $(why_no_offload),,$(CUDA_ARCHS)))
offload_module_flags = -include offload/module.h -DPOLYBENCH_OFFLOAD='"$1"' \
  $(if $(why_no_offload),-DPOLYBENCH_WHY_ON_HOST=$(call quote,"$(why_no_offload)"))
