"""Cases that run an agentic method."""
