# Written by Tracemark, which replaces this file only while it is unchanged (f29e5cd3).
# Each case expects what the reference did, findings included.
workflow: {file: review-loop.nemo}
inputs: {topic: text, bar: 1}
cases:
  - name: Draft => Review
    model:
      Draft: [{output: {text: text}, times: 2}]
      Review: [{output: {score: 0, hopeless: false}}, {output: {score: 1, hopeless: true}}]
      Publish: [{output: {message: text}}]
    expect:
      output: {message: text}
      path: [Draft, Review, Draft, Review, Publish]
      calls: []
  - name: Review => GiveUp if hopeless
    model:
      Draft: [{output: {text: text}}]
      Review: [{output: {score: 0, hopeless: true}}]
      GiveUp: [{output: {message: text}}]
    expect: {output: {message: text}, path: [Draft, Review, GiveUp], calls: []}
  - name: the model's provider fails
    model: {Draft: [{error: unavailable}]}
    expect: {error: ModelProviderError, path: [Draft], calls: []}
  - name: the model never gives a valid reply
    model: {Draft: [{text: I cannot say., times: 4}]}
    expect: {error: ModelOutputValidationError, path: [Draft], calls: []}
  - name: the model keeps a loop going that it could leave
    model:
      Draft: [{output: {text: text}, times: 32}]
      Review: [{output: {score: 0, hopeless: false}, times: 32}]
    expect:
      error: MaxStepsExceededError
      path: [Draft, Review, Draft, Review, Draft, Review, Draft, Review, Draft, Review, Draft, Review,
        Draft, Review, Draft, Review, Draft, Review, Draft, Review, Draft, Review, Draft, Review, Draft,
        Review, Draft, Review, Draft, Review, Draft, Review, Draft, Review, Draft, Review, Draft, Review,
        Draft, Review, Draft, Review, Draft, Review, Draft, Review, Draft, Review, Draft, Review, Draft,
        Review, Draft, Review, Draft, Review, Draft, Review, Draft, Review, Draft, Review, Draft, Review]
      calls: []
