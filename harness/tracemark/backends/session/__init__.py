"""Backends for session cases."""
