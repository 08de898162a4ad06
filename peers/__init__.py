"""Times PyTorch and CuPy on the work of a results.json, and prints the ratios."""
