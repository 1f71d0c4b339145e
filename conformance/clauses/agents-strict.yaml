clauses:
  agent.contract.standard:
    text: A schema's `pattern` is ECMA-262, and `multipleOf` divides the numbers as they are written.
    basis: safety
  agent.contract.every-error:
    text: A violation names every place where the value breaks its contract.
    basis: safety
  agent.contract.exact:
    text: An integer that a cell cannot hold exactly is refused, going in and coming out.
    basis: safety
  agent.policy.paths:
    text: All policies place a relative path under one base, and deny it if there is none.
    basis: safety
