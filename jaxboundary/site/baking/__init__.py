"""Turns the runs of a figure into chunks of data and a still."""
