"""Cases that load models and use tools in a browser."""
