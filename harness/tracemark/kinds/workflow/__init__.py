"""Cases that compile and run a workflow."""
