# What a runtime exports for its users' own tools, executors and handlers.
definitions:
  - &code {params: {code: string, input: json}, required: [code, input]}

cases:
  - name: the catalog is that of the spec
    covers: [api.catalog]
    public_api: capability
    expect:
      output:
        fs.read: {params: {path: path}, required: [path]}
        fs.write: {params: {path: path, content: string}, required: [content, path]}
        os.shell: {params: {command: string}, required: [command]}
        user.elicit: {params: {question: string}, required: [question]}
        user.confirm: {params: {message: string}, required: [message]}
        http.fetch: {params: {url: string, method: string, headers: "json?", body: "json?"}, required: [method, url]}
        browser.storage.read: {params: {key: string}, required: [key]}
        browser.storage.write: {params: {key: string, value: json}, required: [key, value]}
        browser.js.run: *code
        browser.js.sandbox: *code
        rocket.launch: {params: null, required: []}

  - name: one handler catches every error of the runtime
    covers: [api.errors]
    public_api: is_runtime_error
    expect:
      output:
        DataUnavailableError: true
        MaxStepsExceededError: true
        MissingCapabilityError: true
        ModelOutputValidationError: true
        ModelProviderError: true
        NoTransitionMatchedError: true
        PolicyDeniedError: true
        PolicyEvaluationError: true
        StageOutputValidationError: true
        ToolInvocationError: true
        ToolValidationError: true
        WorkflowTimeoutError: true
        WorkflowValidationError: true

  - name: what the runs of an agent share cannot be changed
    covers: [api.read-only]
    public_api: is_read_only
    expect:
      output:
        CapabilityParam: true
        CapabilitySpec: true
        ExprSpec: true
        GuardSpec: true
        InputSpec: true
        ModelRouter: true
        ModelSpec: true
        PolicySpec: true
        ReadSpec: true
        RefSpec: true
        RequiredCapabilitySpec: true
        RunOptions: true
        StageExecutionSpec: true
        StageSpec: true
        Tool: true
        TransitionSpec: true
        TriggerSpec: true
        WorkflowManifest: true
        WriteSpec: true

  - name: what a run hands to its host cannot be changed
    covers: [api.read-only]
    public_api: is_read_only
    expect:
      output:
        ModelRequest: true
        ModelResponse: true
        ModelStreamChunk: true
        ModelToolCall: true
        StageContext: true
        ToolContext: true
        WorkflowEvent: true
        WorkflowResult: true
        WorkflowState: true
