# Builds a back end's probe, $(BUILD)/BACKEND/ceilings.cpp.so or .cu.so, when `polybench devices --measure`
# asks for it. A ceiling belongs to the machine, so the user's flags have no say.
include make/commands.mk
include make/variants.mk

override USER_CXXFLAGS :=
override USER_NVCCFLAGS :=
PROBES := $(patsubst %,$(BUILD)/%.so,$(wildcard */ceilings.cpp */ceilings.cu))

$(PROBES): $(BUILD)/%.so: % $$(call device_code,$$*) $$(if_command_changed)
	$(call compile,$<)

-include $(wildcard $(PROBES:=.d))
