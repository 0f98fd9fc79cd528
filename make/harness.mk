# The polybench program, the back ends and the unit tests.
HARNESS_FOLDERS := $(filter-out harness/module harness/probes,$(patsubst %/,%,$(sort $(dir $(wildcard harness/*/*.cpp)))))
# Most of the compiler's time goes to headers and their templates. So it reads a whole folder as one unit,
# and these folders in groups. Larger groups would leave the other CPUs idle.
GROUPS := check+executor+ranks catalog+classic+judge+plan burn+cluster+explain+tune protocol+run+sandbox+sensors+support
UNITS := $(GROUPS) $(filter-out $(subst +, ,$(GROUPS)),$(notdir $(HARNESS_FOLDERS)))
HARNESS_OBJECTS := $(UNITS:%=$(BUILD)/harness/%.o)
# Each of these has a main function.
CLI_OBJECT := $(BUILD)/harness/cli.o
GBENCH_OBJECT := $(BUILD)/harness/gbench.o
# What only build/all-commands has: see harness/cli/deferred_commands.hpp.
DEFERRED_CLIENTS_OBJECT := $(BUILD)/harness/burn+cluster+explain+tune.o
DEFERRED_OBJECTS := $(DEFERRED_CLIENTS_OBJECT) $(BUILD)/harness/deferred.o
CORE_OBJECTS := $(filter-out $(CLI_OBJECT) $(GBENCH_OBJECT) $(DEFERRED_OBJECTS),$(HARNESS_OBJECTS))
TEST_OBJECTS := $(BUILD)/tests/unit.o
COUNTING_LIBRARY_OBJECT := $(BUILD)/utilities/polybench-counting.o

WHY_NO_CUDA_BUILD := $(if $(filter everything,$(MAKECMDGOALS)),$(WHY_NO_CUDA),$(WHY_NO_GPU))
WHY_NO_OPENCL_BUILD := $(strip $(if $(filter everything,$(MAKECMDGOALS)),$(WHY_NO_OPENCL),$(WHY_NO_OPENCL_DRIVER)))
BACKENDS := seq openmp host $(if $(WHY_NO_CUDA_BUILD),,cuda) $(if $(WHY_NO_OPENCL_BUILD),,opencl) \
  $(if $(WHY_NO_STARPU),,starpu)

.PHONY: harness all-commands unit-tests
harness: $(BUILD)/polybench $(BUILD)/executor.so $(BACKENDS:%=$(BUILD)/backends/%.so) $(BUILD)/source-folder $(BUILD)/build-facts
harness: $(if $(BUILDING_TO_RUN),$(wildcard $(BUILD)/all-commands),all-commands)
all-commands: $(BUILD)/all-commands
unit-tests: $(BUILD)/unit-tests

# Only code that walks over arrays, parses files or runs under the clock repays the optimiser's time.
# The parsers gain little from -O2, which takes a third longer.
OPTIMISED := $(patsubst %,$(BUILD)/harness/%.o,check+executor+ranks results toml)
sources_of_unit = $(sort $(wildcard $(patsubst %,$(@D:$(BUILD)/%=%)/%/*.cpp,$(subst +, ,$(basename $(@F))))))
$(HARNESS_OBJECTS) $(TEST_OBJECTS): private COMMAND = $(CXX) $(HARNESS_FLAGS) \
  $(MODULE_FLAGS) $(if $(filter $(OPTIMISED),$@),$(if $(findstring executor,$(@F)),-O2,-O1)) -c
$(HARNESS_OBJECTS) $(TEST_OBJECTS): private IDENTITY = $(CXX_IDENTITY)
$(HARNESS_OBJECTS) $(TEST_OBJECTS): $$(sources_of_unit) $$(if_command_changed)
	@mkdir -p $(@D) && printf '#include "%s"\n' $(sources_of_unit) >$(@:.o=.cpp)
	$(call compile,$(@:.o=.cpp))

$(LIBRARY_OBJECT) $(COUNTING_LIBRARY_OBJECT): private IDENTITY = $(CC_IDENTITY)
$(LIBRARY_OBJECT): private COMMAND = $(PROJECT_CC) -O2 $(MODULE_FLAGS) -Iutilities -c
$(COUNTING_LIBRARY_OBJECT): private COMMAND = $(PROJECT_CC) -O2 $(MODULE_FLAGS) -Iutilities $(PAPI_FLAGS) -c
$(LIBRARY_OBJECT) $(COUNTING_LIBRARY_OBJECT): utilities/polybench.c $$(if_command_changed)
	$(call compile,$<)

PROGRAMS := $(BUILD)/polybench $(BUILD)/all-commands $(BUILD)/polybench-gbench $(BUILD)/unit-tests $(BUILD)/executor.so
$(PROGRAMS): private COMMAND = $(CXX) $(SANITIZER_FLAGS) -pthread
$(PROGRAMS): private LIBRARIES = $(FRONT_END_LIBRARIES) $(LOCAL_LIBRARIES) -lfmt $(PAPI_LIBRARIES) -ldl -lrt
$(BUILD)/polybench: $(CLI_OBJECT) $(CORE_OBJECTS)
$(BUILD)/all-commands: $(CLI_OBJECT) $(CORE_OBJECTS) $(DEFERRED_OBJECTS)
# What an interpreter loads, to be the executor of a script.
$(BUILD)/executor.so: private FRONT_END_LIBRARIES = -shared
$(BUILD)/executor.so: $(CORE_OBJECTS)
$(BUILD)/unit-tests: private FRONT_END_LIBRARIES = -lgtest_main -lgtest
$(BUILD)/unit-tests: $(TEST_OBJECTS) $(CORE_OBJECTS) $(DEFERRED_CLIENTS_OBJECT)
# Of a template that several objects use, the linker keeps the first copy.
$(PROGRAMS): $(COUNTING_LIBRARY_OBJECT) $$(if_command_changed)
	$(call compile,$(OPTIMISED) $(filter-out $(OPTIMISED),$(filter %.o,$^)))

# Compiled with OpenMP but not linked with a runtime: openmp/backend.cpp says why.
CPU_BACKENDS := $(BUILD)/backends/seq.so $(BUILD)/backends/openmp.so $(BUILD)/backends/host.so
$(CPU_BACKENDS): private COMMAND = $(CXX) $(HARNESS_FLAGS) -O2 $(MODULE_FLAGS)
$(CPU_BACKENDS): private IDENTITY = $(CXX_IDENTITY)
$(CPU_BACKENDS): openmp/backend.cpp $(LIBRARY_OBJECT) $$(if_command_changed)
	$(begin)
	$(Q)$(COMMAND) $(if $(filter %/openmp.so,$@),-fopenmp) $(if $(filter %/host.so,$@),-DPOLYBENCH_OWN_THREADS) \
	  $(DEPENDENCY_FLAGS) -c $< -o $@.o
	$(Q)$(COMMAND) -shared -Wl,-z,lazy $@.o $(LIBRARY_OBJECT) -o $@
	$(finish)

$(BUILD)/backends/cuda.so: private USER_NVCCFLAGS =
$(BUILD)/backends/cuda.so: private COMMAND = $(NVCC_MODULE)
$(BUILD)/backends/cuda.so: private IDENTITY = $(NVCC_VERSION)
$(BUILD)/backends/cuda.so: private LIBRARIES = $(NVCC_MODULE_LIBRARIES)
$(BUILD)/backends/cuda.so: cuda/backend.cu $$(if_command_changed)
	$(call compile,$<)

$(BUILD)/backends/starpu.so: private COMMAND = $(CXX) $(HARNESS_FLAGS) -O1 $(MODULE_FLAGS) $(STARPU_INCLUDES) -shared
$(BUILD)/backends/starpu.so: private IDENTITY = $(CXX_IDENTITY)
$(BUILD)/backends/starpu.so: private LIBRARIES = $(LIBRARY_OBJECT) $(STARPU_LIBRARIES)
$(BUILD)/backends/starpu.so: starpu/backend.cpp $(LIBRARY_OBJECT) $$(if_command_changed)
	$(call compile,$<)

$(BUILD)/backends/opencl.so: private COMMAND = $(CXX) $(HARNESS_FLAGS) -O1 $(MODULE_FLAGS) -shared
$(BUILD)/backends/opencl.so: private IDENTITY = $(CXX_IDENTITY)
$(BUILD)/backends/opencl.so: private LIBRARIES = $(OPENCL_LIBRARIES)
$(BUILD)/backends/opencl.so: opencl/backend.cpp $(wildcard opencl/*.cl) $$(if_command_changed)
	$(call compile,$<)

# Relative, so that the checkout can be moved.
$(BUILD)/source-folder:
	@mkdir -p $(@D) && realpath --relative-to=$(@D) . >$@

# Git alone would describe any repository that a copy of the sources lies in.
$(BUILD)/build-facts: FORCE
	@mkdir -p $(@D) && printf '%s\n' \
	  "version: $(file <VERSION)" \
	  "revision: $$([ -e .git ] && git describe --always --dirty 2>/dev/null || echo unknown)" \
	  "c compiler: $$($(PROJECT_CC) --version | head -n 1)" \
	  $(call quote,c flags: $(CLASSIC_FLAGS)) \
	  "c++ compiler: $$($(CXX) --version | head -n 1)" \
	  $(call quote,c++ flags: $(strip $(VARIANT_CXXFLAGS) $(USER_CXXFLAGS))) \
	  $(if $(WHY_NO_CUDA_BUILD),,'cuda compiler: nvcc $(NVCC_VERSION)' \
	    $(call quote,cuda flags: $(strip $(VARIANT_NVCCFLAGS) $(USER_NVCCFLAGS)))) >$@
