include ../../../make/kernel.mk
