definitions:
  - &reader
    methods: {read: {capability: fs.read}}
    agentic: {go: {}}
  - &two-paths
    <<: *reader
    paths: [root, secrets]
    policies: |
      deny fs.read(path) if not root.contains(path)
      deny fs.read(path) if secrets.contains(path)

cases:
  - name: a pattern's end is the very end, and its digits are ASCII
    covers: [agent.contract.standard]
    agent: {agentic: {go: {returns: {type: string, pattern: '^\d+$'}}}}
    model: {go: ['return_result("12\n")', 'return_result("١٢")', 'return_result("12")']}
    expect: {output: "12"}
  - name: a price is a multiple of a cent
    covers: [agent.contract.standard]
    agent: {agentic: {go: {returns: {type: number, multipleOf: 0.01}}}}
    model: {go: [return_result(19.995), return_result(19.99)]}
    expect: {output: 19.99}
  - name: one violation names every wrong field
    covers: [agent.contract.every-error]
    agent:
      agentic:
        go:
          returns:
            properties: {width: {type: number}, depth: {type: number}}
            additionalProperties: false
    model: {go: ['return_result({width: "a", depth: "b", hieght: 1})', "return_result({})"]}
    expect:
      output: {}
      requests: [{}, {mentions: [$.width, $.depth, $.hieght]}]
  - name: an argument past 2^53 is refused
    covers: [agent.contract.exact]
    agent: {agentic: {go: {params: {id: {type: integer}}}}}
    args: [1234567890123456789]
    expect: {error: ArgumentContractError, model_calls: 0}
  - name: a double past 2^53 is no integer
    covers: [agent.contract.exact]
    needs: [cell-extensions]
    agent: {agentic: {go: {returns: {type: integer}}}}
    model: {go: [return_result(1e19), return_result(1)]}
    expect: {output: 1}

  - name: relative paths start at the field cwd for every policy
    covers: [agent.policy.paths]
    agent: {<<: *two-paths, fields: {cwd: /repo, root: /repo, secrets: /repo/secrets}}
    tools: {read: {always: text}}
    model: {go: ['self.read("../repo/secrets/key")', 'return_result(self.read("README.md"))']}
    expect: {output: text, calls: [{tool: read, args: {path: README.md}}]}
  - name: the only path field is the base
    covers: [agent.policy.paths]
    agent:
      <<: *reader
      fields: {root: /repo}
      paths: [root]
      policies: 'deny fs.read(path) if path.eq("/repo/.env")'
    tools: {read: {always: text}}
    model: {go: ['self.read(".env")', 'return_result(self.read("a"))']}
    expect: {calls: [{tool: read, args: {path: a}}]}
  - name: with no base a relative path is denied
    covers: [agent.policy.paths]
    agent: {<<: *two-paths, fields: {root: /repo, secrets: /repo/secrets}}
    model: {go: ['self.read("README.md")', return_result(0)]}
    expect: {calls: [], events: [policy_denied]}
