"""JSON into the model, with errors that name the place."""

from typing import TypeVar

import msgspec

from opdiff.errors import OpdiffError
from opdiff.record.model import FORMAT

T = TypeVar("T")


class _Stored(msgspec.Struct):
    format: int


def decode(text: str | bytes, model: type[T], where: str) -> T:
    """Straight into the model, so that what it has no field for takes no memory."""
    try:
        return msgspec.json.decode(text, type=model)
    except msgspec.ValidationError as error:
        raise OpdiffError(f"{where}: {error}") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise OpdiffError(f"{where}: not valid JSON: {error}") from error


def decode_stored(text: str | bytes, model: type[T], where: str) -> T:
    """For a document that states its format."""
    decode(text, msgspec.Raw, where)
    try:
        found = msgspec.json.decode(text, type=_Stored).format
    except msgspec.ValidationError:
        raise OpdiffError(f'{where}: not written by opdiff (it has no "format" number)') from None
    if found > FORMAT:
        raise OpdiffError(f"{where}: format {found} is newer than this opdiff reads; upgrade it")
    return decode(text, model, where)
