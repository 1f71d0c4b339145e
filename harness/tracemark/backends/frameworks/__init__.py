"""Popular agent frameworks as backends of the loop suite. docs/frameworks.md has the findings."""
