"""From the kernel's Python to machine code, by way of Numba and a cache on the disk."""
