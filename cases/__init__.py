"""Claims and cases by API family, installed as `opdiff_cases`. Imports no framework."""
