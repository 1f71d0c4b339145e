"""What the pages of a simulation, of coverage and of a diff share. They fetch nothing."""
