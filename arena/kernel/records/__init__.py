"""The records that Python and the compiled code share. They need no Numba.

Python sees each as a NumPy structured type, and compiled code gets a bare pointer to it. Python
also owns every array of which a record holds the address.
"""
