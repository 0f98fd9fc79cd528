# Finds nvcc and the cards, and chooses the architectures that serve both. A part of detect.mk.
NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard $(CUDA_HOME)/bin/nvcc /usr/local/cuda/bin/nvcc))
NVCC := $(NVCC)
NVCC_VERSION := $(if $(NVCC),$(shell $(NVCC) --version 2>/dev/null | sed -n 's/.*release .*, V//p'))
CUDA_FOLDER := $(abspath $(dir $(realpath $(shell command -v $(or $(NVCC),nvcc))))..)
# conda's toolkit has no lib64.
CUDA_LIBRARY_FOLDER := $(firstword $(wildcard $(CUDA_FOLDER)/lib64) $(CUDA_FOLDER)/lib)

ifeq ($(origin GPU_ARCHS),undefined)
GPU_ARCHS := $(sort $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | \
  sed -n 's/^\([0-9]*\)\.\([0-9]\)$$/\1\2/p'))
endif
WANTED_ARCHS := $(subst .,,$(subst sm_,,$(subst $(comma), ,$(or $(CUDA_ARCH),$(GPU_ARCHS),90))))
NVCC_ARCHS := $(if $(NVCC_VERSION),$(shell $(NVCC) --list-gpu-arch 2>/dev/null | sed 's/compute_//' | sort -n))
# 90a and 120f are dialects of 90 and 120, which nvcc does not list.
UNKNOWN_ARCHS := $(if $(NVCC_ARCHS),$(filter-out $(foreach arch,$(NVCC_ARCHS),$(arch) $(arch)a $(arch)f),$(WANTED_ARCHS)))

# A card that is newer than nvcc runs the PTX of an older one, which its driver translates.
older_arch = $(lastword $(shell printf '%s\n' $(NVCC_ARCHS) | awk '$$1 <= "$1" + 0'))
TOO_OLD_ARCHS := $(strip $(foreach arch,$(UNKNOWN_ARCHS),$(if $(call older_arch,$(arch)),,$(arch))))
TOO_NEW_ARCHS := $(filter-out $(TOO_OLD_ARCHS),$(UNKNOWN_ARCHS))
STAND_IN_ARCHS := $(sort $(foreach arch,$(TOO_NEW_ARCHS),$(call older_arch,$(arch))))
CUDA_ARCHS := $(strip $(filter-out $(UNKNOWN_ARCHS) $(STAND_IN_ARCHS),$(WANTED_ARCHS)) $(STAND_IN_ARCHS))

TOOLKIT_TOO_OLD := $(if $(filter 9.% 10.% 11.%,$(NVCC_VERSION)),nvcc $(NVCC_VERSION) has no C++20: \
  install the CUDA toolkit 12 or 13)
CARD_TOO_OLD := $(if $(TOO_OLD_ARCHS),nvcc $(NVCC_VERSION) cannot build for a card as old as $(TOO_OLD_ARCHS:%=sm_%): \
  $(if $(filter 5% 6% 7%,$(TOO_OLD_ARCHS)),install the CUDA toolkit 12,use the opencl variants))
CARD_TOO_NEW := $(if $(TOO_NEW_ARCHS),nvcc $(NVCC_VERSION) does not know $(TOO_NEW_ARCHS:%=sm_%) and builds for \
  $(STAND_IN_ARCHS:%=sm_%) in its place: for full speed$(comma) install a newer CUDA toolkit)
CUDA_ADVICE := $(or $(TOOLKIT_TOO_OLD),$(CARD_TOO_OLD),$(CARD_TOO_NEW))

WHY_NO_CUDA := $(if $(NVCC_VERSION),$(or $(TOOLKIT_TOO_OLD),$(if $(CUDA_ARCHS),,$(CARD_TOO_OLD))),nvcc was not found: \
  install the CUDA toolkit 12 or 13)
# Naming an architecture says that there is a GPU, here or where the build will run.
NO_GPU_HINT := $() (CUDA_ARCH=90 builds for one all the same)
WHY_NO_GPU := $(or $(WHY_NO_CUDA),$(if $(GPU_ARCHS)$(CUDA_ARCH),,no NVIDIA GPU was found$(NO_GPU_HINT)))
WHY_NO_TUNED_CUDA := $(if $(filter 5%,$(CUDA_ARCHS)),the tuned CUDA variants need a Pascal card (sm_60) or a newer one)

# Only nvcc knows where its headers are. It is asked once, and only if the answer is needed.
has_cublas = $(shell $(NVCC) $(CUDAHOSTCXX:%=-ccbin %) -M -x c++ -include cusolverDn.h /dev/null 2>/dev/null)
WHY_NO_CUBLAS = $(eval WHY_NO_CUBLAS := $(or $(WHY_NO_CUDA),$(if $(has_cublas),,cuBLAS and cuSOLVER were not found: \
  install the whole CUDA toolkit)))$(WHY_NO_CUBLAS)
