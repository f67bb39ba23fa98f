"""What compiled kernels are built from: compiling, bit sets, vector primitives, random draws."""
