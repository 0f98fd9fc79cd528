# Builds a probe when the harness asks for it: a back end's $(BUILD)/BACKEND/ceilings.cpp.so or .cu.so,
# or one of harness/probes/. A probe belongs to the machine, so the user's flags have no say.
include make/commands.mk
include make/variants.mk

override USER_CXXFLAGS :=
override USER_NVCCFLAGS :=
PRELOADED := $(patsubst %,$(BUILD)/%.so,$(wildcard harness/probes/*.cpp))
PROBES := $(PRELOADED) $(patsubst %,$(BUILD)/%.so,$(wildcard */ceilings.cpp */ceilings.cu harness/probes/*.cu))

$(PRELOADED): private COMMAND = $(CXX) -std=c++20 -I. $(WARNINGS) -O2 $(MODULE_FLAGS) -shared
$(PRELOADED): private LIBRARIES = -ldl -lrt

# NVIDIA's installer keeps CUPTI apart from the other libraries.
CUPTI := $(CUDA_FOLDER)/extras/CUPTI
$(BUILD)/harness/probes/timeline.cu.so: private LIBRARIES = -I$(CUPTI)/include -L$(CUPTI)/lib64 -lcupti \
  -Xlinker -rpath,$(CUDA_LIBRARY_FOLDER):$(CUPTI)/lib64

$(PROBES): $(BUILD)/%.so: % $$(call device_code,$$*) $$(if_command_changed)
	$(call compile,$<)

-include $(wildcard $(PROBES:=.d))
