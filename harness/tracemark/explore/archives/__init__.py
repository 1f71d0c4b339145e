"""`tracemark import`: a NemoTrace archive of a real run, as a case. See docs/recording.md."""
