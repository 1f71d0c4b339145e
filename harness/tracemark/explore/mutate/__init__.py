"""Mutation testing of users' suites: small changes to a workflow, and those that no case notices."""
