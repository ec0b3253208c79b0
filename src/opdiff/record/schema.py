"""Generates schema.json: `python -m opdiff.record.schema` after a change to the model."""

from pathlib import Path

import msgspec

from opdiff.files import write_atomically
from opdiff.record.model import Results

SCHEMA_FILE = Path(__file__).with_name("schema.json")


def schema_text() -> bytes:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    schema = dialect | msgspec.json.schema(Results)
    return msgspec.json.format(msgspec.json.encode(schema), indent=2) + b"\n"


if __name__ == "__main__":
    write_atomically(SCHEMA_FILE, schema_text())
