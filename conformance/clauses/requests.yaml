clauses:
  prompt.text:
    text: A request holds its stage's prompt as written, and no other stage's.
    basis: agreed
  prompt.reads:
    text: A request holds the latest value of everything that its stage reads.
    basis: agreed
  prompt.only-reads:
    text: A request holds no input or output that its stage does not read.
    basis: agreed
  prompt.fields:
    text: A request names the outputs that its stage must give.
    basis: agreed
  prompt.results:
    text: A request holds the result or failure of each call that the model made in this visit.
    basis: agreed
  prompt.feedback:
    text: After a refused reply or call, the next request says what was wrong.
    basis: agreed
  prompt.echo:
    text: After a refused reply, the next request holds the start of that reply.
    basis: agreed
  prompt.fresh-visit:
    text: Nothing of one visit's conversation is carried into another.
    basis: agreed
  prompt.envelope:
    text: In the envelope protocol, a stage with tools is told of them and of the two envelopes.
    basis: agreed
  schema.tool-less:
    text: A stage without tools hands its adapter a schema of its outputs.
    basis: spec
    source: &decoding web-runtime README, Grammar-constrained decoding
  schema.exact:
    text: A stage's schema allows its outputs and nothing else, and comes with each retry too.
    basis: agreed
  schema.no-outputs:
    text: The schema of a stage without outputs allows only the empty object.
    basis: safety
  schema.with-tools:
    text: The decoding of a stage with tools is not constrained.
    basis: spec
    source: *decoding
  schema.opt-out:
    text: A stage that opts out is not constrained, and its output is checked all the same.
    basis: spec
    source: *decoding
  generation.defaults:
    text: By default the temperature is 0.2, the token limit 1024 and each penalty 0.5.
    basis: spec
    source: &generation web-runtime README, Model-generation parameters
  generation.forwarded:
    text: The generation parameters of a run reach the adapter with every request.
    basis: spec
    source: *generation
  adapter.per-stage:
    text: A stage that has its own adapter uses it for every request, and the others use the default.
    basis: agreed
  adapter.default-alone:
    text: A router need not name any stage.
    basis: spec
    source: web-runtime API types, ModelRouter
  settings.known-stage:
    text: A validator, an adapter or an opt-out for a name that is no model stage fails the run before it starts.
    basis: safety
