"""Mutation testing of users' suites: the small changes to a workflow that no case notices."""
