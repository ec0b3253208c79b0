"""Runs programs in supervised processes, one for each framework."""
