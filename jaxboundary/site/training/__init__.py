"""Trains the runs that sections declare, and offers their numbers as facts."""
