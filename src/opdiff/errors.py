class OpdiffError(Exception):
    """The work cannot be done as asked. The message names the cause; the exit status is 2."""


class CaseError(Exception):
    """A mistake in one of our own declarations. It never becomes a finding."""
