"""The tensor's type and the dtypes, under torch's names. They are Paddle's own objects."""

import paddle

Tensor = paddle.Tensor
bool = paddle.bool
uint8 = paddle.uint8
int8 = paddle.int8
int16 = short = paddle.int16
int32 = int = paddle.int32
int64 = long = paddle.int64
bfloat16 = paddle.bfloat16
float16 = half = paddle.float16
float32 = float = paddle.float32
float64 = double = paddle.float64
complex64 = cfloat = paddle.complex64
complex128 = cdouble = paddle.complex128
