"""Reports on results files, and comparisons between them."""
