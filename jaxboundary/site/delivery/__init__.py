"""Puts a site in a folder, previews it, and starts a new one."""
