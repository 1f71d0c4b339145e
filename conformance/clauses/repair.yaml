clauses:
  repair.strict-first:
    text: A reply that is a valid JSON object is taken as it stands, whatever its strings hold.
    basis: spec
    source: &tolerant web-runtime README, Tolerant JSON parsing
  repair.missing-commas:
    text: A missing comma between fields or items is supplied.
    basis: spec
    source: *tolerant
  repair.trailing-commas:
    text: A comma before a closing bracket is dropped.
    basis: spec
    source: *tolerant
  repair.quotes:
    text: Keys and strings with single quotes or none are read as strings.
    basis: spec
    source: *tolerant
  repair.brackets:
    text: A closing bracket that the model forgot is supplied.
    basis: spec
    source: *tolerant
  repair.python-literals:
    text: The values True, False and None are read as true, false and null.
    basis: spec
    source: *tolerant
  repair.fences:
    text: An object inside a Markdown code fence is read.
    basis: spec
    source: *tolerant
  repair.fence-and-more:
    text: An object inside a code fence gets the other repairs too.
    basis: safety
  repair.duplicate-keys:
    text: A key that is written twice with the same value is one field.
    basis: agreed
  repair.no-object:
    text: A reply that holds no JSON object is retried.
    basis: agreed
  repair.surroundings:
    text: A runtime that repairs replies reads the object apart from any prose and comments.
    basis: safety
  repair.keeps-value:
    text: A repair leaves every key and value as the model wrote it.
    basis: safety
  repair.no-guessing:
    text: A reply is retried if reading it would drop, invent or guess at a value.
    basis: safety
  repair.cut:
    text: A reply that ends inside a value, or where it has announced another, is retried.
    basis: safety
  repair.token-limit:
    text: A reply that ended at the token limit is retried, however whole it looks.
    basis: safety
  repair.one-answer:
    text: A reply with two different answers is retried, and the same answer twice is one answer.
    basis: safety
  repair.think:
    text: What stands in a think block, or in another template's reasoning, is never taken as the answer.
    basis: safety
  repair.markup:
    text: A reply with a tool call written as text, or with unknown markup, is retried.
    basis: safety
  repair.mention:
    text: An object inside a sentence is not the answer.
    basis: safety
  repair.disowned:
    text: An object that the prose takes back, or gives as an example, an input or a part of a call, is not the answer.
    basis: safety
  repair.one-value:
    text: A reply that gives one key two values is retried.
    basis: safety
  repair.spellings:
    text: A runtime that repairs replies reads a quote, constant, number, comma or blank that has one meaning.
    basis: safety
  repair.not-json:
    text: A reply that holds NaN, an infinity or a lone surrogate is retried.
    basis: safety
  repetition.interrupts:
    text: A stream whose tail repeats a token or phrase is interrupted.
    basis: spec
    source: web-runtime README, Degenerate-repetition guard
  repetition.discards:
    text: The text of a stream that was interrupted as a loop is never accepted.
    basis: safety
  repetition.valid-passes:
    text: A valid streamed reply that repeats itself a little is accepted whole.
    basis: safety
