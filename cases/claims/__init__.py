"""The vendors' mapping tables as data; docs/cases.md names the sources."""
