"""Fills the templates, and gathers every file of the site."""
