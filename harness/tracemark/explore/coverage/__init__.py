"""What some runs reached of a workflow, and its graph."""
