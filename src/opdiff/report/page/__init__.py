"""The report: one HTML file that holds its data and needs no network."""
