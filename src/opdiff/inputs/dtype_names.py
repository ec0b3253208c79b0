"""The dtypes under test, by the names that all three frameworks share. It needs no numpy."""

FLOATS = ("float32", "float64", "float16", "bfloat16")
INTEGERS = ("int64", "int32", "int16", "int8", "uint8")
COMPLEX = ("complex64", "complex128")
REAL = (*FLOATS, *INTEGERS)
ALL = (*REAL, "bool", *COMPLEX)
