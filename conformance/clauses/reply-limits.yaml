# Tracemark's own figures (docs/replies.md). They bind only a backend that declares `reply-limits`.
clauses:
  limits.reply-depth:
    text: A reply nested more than 128 levels deep is retried.
    basis: safety
  limits.integers:
    text: An integer is exact at any size. A number with a fraction or an exponent is a double.
    basis: safety
  limits.phrase-loop:
    text: A unit of up to 512 characters is a loop at 6 copies and 512 characters after the first, checked every 64 characters of each channel.
    basis: safety
  limits.data-loop:
    text: A unit that looks like a list's items or a table's rows is a loop only at 4,096 characters.
    basis: safety
