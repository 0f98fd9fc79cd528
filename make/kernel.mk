# The whole Makefile of a kernel's folder.
ROOT := $(dir $(lastword $(MAKEFILE_LIST)))..
override KERNEL := $(shell basename "$$(pwd -P)")

# Course scripts that ask for the classic program's own instruments expect its one line of output.
include $(ROOT)/make/user_flags.mk
ifneq ($(INSTRUMENT_FLAGS),)
RUN = ./$(KERNEL)
BEFORE_RUN = all
endif
include $(ROOT)/make/goals.mk
include $(ROOT)/make/profile.mk

.DEFAULT_GOAL := all
.PHONY: all $(KERNEL) clean deps help

all $(KERNEL):
	+@$(BUILD_RULES) classic-programs KERNEL=$(KERNEL)

clean:
	+@$(BUILD_RULES) clean-kernels KERNEL=$(KERNEL)

deps help:
	@$(MAKE) -C $(ROOT) $@
