"""The executor of variants in Python. It needs only the standard library and their framework."""
