"""The dtypes, under torch's names. They are MindSpore's own objects.

The tensor's type is `mindspore.Tensor`. It is not offered as torch's, since `Tensor(5)` is the
number 5 there, and a subclass would fail `isinstance` in compiled code.
"""

import mindspore

bool = mindspore.bool_
uint8 = mindspore.uint8
int8 = mindspore.int8
int16 = short = mindspore.int16
int32 = int = mindspore.int32
int64 = long = mindspore.int64
bfloat16 = mindspore.bfloat16
float16 = half = mindspore.float16
float32 = float = mindspore.float32
float64 = double = mindspore.float64
complex64 = cfloat = mindspore.complex64
complex128 = cdouble = mindspore.complex128
