"""A program is what a worker runs, and what a reproducer shows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from opdiff.inputs.dtypes import Data
from opdiff.programs.dialects import imports_of
from opdiff.programs.helpers import helpers_of


@dataclass(frozen=True)
class Program:
    arrays: Mapping[str, Data]
    setup: str
    """Builds the inputs. An error here is not the doing of the API under test."""
    body: str
    """Makes the call and leaves its value in `result`."""
    watched: tuple[str, ...] = ()
    """Inputs that are checked for changes after the call."""
    draws: int = 0
    receiver: str = ""
    """The input that an in-place call should leave its result in."""
    effort: float = 1.0
    """How many times the usual time limit it needs."""
    is_compiled: bool = False
    """A compiler reads a function's source, so the program must be in a file."""

    @property
    def has_float64(self) -> bool:
        is_named = re.search(r"\.(float64|complex128)\b", f"{self.setup}\n{self.body}")
        return bool(is_named) or any(a.dtype in ("f8", "c16") for a in self.arrays.values())

    @property
    def helpers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*helpers_of(self.setup), *helpers_of(self.body))))

    @property
    def imports(self) -> tuple[str, ...]:
        parts = (self.setup, self.body, *self.helpers)
        return tuple(dict.fromkeys(line for part in parts for line in imports_of(part)))


@lru_cache(maxsize=4096)
def needs_of(setup: str, body: str) -> tuple[str, ...]:
    """What a process must have run before the program."""
    program = Program({}, setup, body)
    return (*program.imports, *program.helpers)


def preceded(program: Program, earlier: Program) -> Program:
    """The program, in a process that has just run another."""
    names = re.compile(rf"\b({'|'.join(earlier.arrays) or '$^'})\b")
    source = names.sub(r"earlier_\1", f"{earlier.setup}\n{earlier.body}")
    lines = ["def earlier_call():", *(f"    {line}" for line in source.splitlines() if line)]
    arrays = {f"earlier_{name}": data for name, data in earlier.arrays.items()}
    setup = "\n".join([*lines, "earlier_call()", program.setup])
    return replace(program, arrays={**arrays, **program.arrays}, setup=setup)


def repeated(program: Program, times: int) -> Program:
    """The program many times over, so that memory which it corrupts is used again."""
    lines = f"{program.setup}\n{program.body}".splitlines()
    body = "\n".join([f"for _ in range({times}):", *(f"    {line}" for line in lines if line)])
    return replace(program, setup="", body=body)


def in_float64(program: Program) -> Program:
    """The same torch program, where integers and Python floats promote to float64."""
    wide, usual = (f"torch.set_default_dtype(torch.float{bits})" for bits in (64, 32))
    return replace(_between(wide, program, usual), watched=())


def switched_off(program: Program, variable: str) -> Program:
    """The same program, while an environment variable is "0"."""
    place = f"os.environ[{variable!r}]"
    return _between(f'import os\n{place} = "0"', program, f"del {place}")


def _between(first: str, program: Program, last: str) -> Program:
    body = "".join(f"    {line}\n" for line in program.body.splitlines())
    return replace(program, body=f"{first}\ntry:\n{body}finally:\n    {last}")
