"""The server of `tracemark lab open`. `browser-lab/src/lab-ui/` is the page."""
