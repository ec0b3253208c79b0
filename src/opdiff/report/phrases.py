"""Words that the page and the terminal share."""

CLAIMS = {
    "same": "a drop-in replacement",
    "renamed": "the same but for parameter names",
    "subset": "the same but for absent parameters",
    "differs": "has a documented difference",
    "composed": "no direct counterpart",
}
FAULTS = {
    "api": "the API's fault: a plain call on the CPU differs too",
    "device": "the device's fault: the same call on the CPU does not show it",
    "compiler": "the compiler's fault: the same call without it does not show it",
    "unknown": "not known whose fault: the plain call on the CPU gives no verdict",
}
EXTENTS = {"ordinary calls": "for ordinary calls", "corners": "only in corners"}
OURS = (
    "This is opdiff's own library. What differs is a limit of ours, and no fault of the vendor's."
)
REACHES = {
    "models": "met by {count} of the recorded models",
    "ordinary": "an ordinary call meets it",
    "unusual": "it needs an unusual call",
}
SCRIPT_FAILED = "The script failed with status {status}, so the lines after that were not checked."
VARIES = "Some of this pair's results vary from run to run, so a reproducer may end otherwise."


def printable(text: str) -> str:
    """One line that cannot steer a terminal."""
    return "".join(c if c.isprintable() else " " for c in text)
