# The cases need a runtime that builds its own adapter from a configuration.
clauses:
  config.request:
    text: A model's name and settings, the stage's messages and its tools reach the provider, and nothing that is not set.
    basis: agreed
  config.format:
    text: A stage without tools asks for JSON, by its schema if structured outputs are on. A stage with tools asks for no format.
    basis: agreed
  config.calls:
    text: A provider's calls are put together as they were sent, and their results go back under their ids.
    basis: agreed
  config.bad-arguments:
    text: Arguments that are no JSON object cost a retry, and reach no tool.
    basis: agreed
  config.failure:
    text: A provider's error or a broken connection ends the run with ModelProviderError.
    basis: agreed
  config.reasoning:
    text: A provider's reasoning is shown only if the model or the run opts in, and never enters the output.
    basis: spec
    source: nemoir-runtime README, Reasoning channel
  config.reasoning.bool:
    text: A model's setting `reasoning` takes true for "raw", and false for "none".
    basis: agreed
  config.client:
    text: A model's key, headers, timeout and number of retries hold for its requests.
    basis: agreed
  config.environment:
    text: The environment gives the API, effort, URL and key that a model's configuration does not.
    basis: agreed
  config.refused:
    text: A model with no name, or with an unknown API or effort, fails the run before it starts.
    basis: safety
  config.client-headers:
    text: A setting that the adapter hands to its client is not also passed with each request.
    basis: safety
