include ../../make/kernel.mk
