import io

import numpy as np
import pytest
from hypothesis import given, strategies
from hypothesis.extra import numpy as numpy_strategies

from opdiff.workers.runtime import wire

ARRAYS = numpy_strategies.arrays(
    numpy_strategies.floating_dtypes()
    | numpy_strategies.integer_dtypes()
    | numpy_strategies.complex_number_dtypes()
    | numpy_strategies.boolean_dtypes(),
    numpy_strategies.array_shapes(min_dims=0, min_side=0),
)
# An error's message may hold half a character.
TEXTS = strategies.text(strategies.characters() | strategies.just("\udc80"))
MESSAGES = strategies.recursive(
    strategies.none() | strategies.integers() | TEXTS | ARRAYS | ARRAYS.map(np.transpose),
    lambda inner: strategies.lists(inner) | strategies.dictionaries(TEXTS, inner),
    max_leaves=6,
)


def bits(message):
    if isinstance(message, np.ndarray):
        return message.dtype, message.shape, message.tobytes()
    if isinstance(message, dict):
        return {key: bits(value) for key, value in message.items()}
    return list(map(bits, message)) if isinstance(message, list) else message


@given(strategies.lists(MESSAGES, min_size=1, max_size=3), strategies.integers(1, 99))
def test_messages_cross_bit_for_bit_in_pieces_of_any_size(messages, piece):
    stream = io.BytesIO(b"".join(map(wire.pack, messages)))
    received = [wire.unpack(lambda count: stream.read(min(count, piece))) for _ in messages]
    assert bits(received) == bits(messages)


@given(MESSAGES, strategies.floats(0, 1, exclude_max=True))
def test_a_message_that_is_cut_off_is_never_taken_for_a_whole_one(message, share):
    packed = wire.pack(message)
    with pytest.raises(EOFError):
        wire.unpack(io.BytesIO(packed[: int(share * (len(packed) - 1))]).read)


def test_python_objects_are_not_sent():
    with pytest.raises(TypeError, match="cannot send"):
        wire.pack(np.array([print]))
