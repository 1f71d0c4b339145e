"""Cases that run cells on a VM."""
