clauses:
  reuse.values:
    text: A run sees no input, output, reply or result of another run of its agent, earlier or concurrent.
    basis: agreed
  reuse.limits:
    text: A run's options and spent budgets are its own.
    basis: agreed
  reuse.endings:
    text: A run that fails or is cancelled does not affect another run of its agent.
    basis: agreed
  reuse.policies:
    text: Policies are applied anew in each run, and no approval or verdict carries over.
    basis: agreed
