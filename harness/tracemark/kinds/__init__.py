"""The kinds of case. Each folder holds one kind's case model, runner and checks."""
