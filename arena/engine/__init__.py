"""The only door to the kernel. It owns the kernel's memory, and nothing outside reads a record."""
