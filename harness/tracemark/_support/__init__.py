"""Plumbing that every part shares: JSON values, files, settings and installed tools."""
