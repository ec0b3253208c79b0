"""The code inside the two scripts' processes. It needs only Python 3.9 and numpy."""
