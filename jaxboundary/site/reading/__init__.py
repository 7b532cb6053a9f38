"""Reads what the author wrote: the config, the data, the sections and the templates."""
