"""The code inside a worker. It may use only Python 3.9, numpy and the framework."""
