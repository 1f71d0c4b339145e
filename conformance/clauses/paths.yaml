clauses:
  path.contains:
    text: A path contains itself and whatever lies below it, and nothing else.
    basis: agreed
  path.eq:
    text: On paths, eq and `in` hold for the same path, given as a path or as a string.
    basis: agreed
  path.values:
    text: A path is given and passed on as text.
    basis: agreed
  path.resolved:
    text: Paths are compared as POSIX text after `.`, `..` and repeated slashes are resolved.
    basis: safety
  path.base:
    text: A run has one base for paths. It is the option base_dir, else the input cwd, else the only path input.
    basis: safety
  path.relative:
    text: Every relative path in a policy starts at the base, be it a receiver, an argument, an input or a literal.
    basis: safety
  path.no-base:
    text: With no base, a policy that has to compare a relative path denies the call, also under `not`.
    basis: safety
  path.no-process-directory:
    text: A policy denies the call if it cannot compare two paths without the directory in which the runtime was started.
    basis: safety
  path.ambiguous:
    text: A policy denies the call if a path that it compares may mean two files, as with `~`, a NUL, or a relative input beside a relative base.
    basis: safety
  path.guard:
    text: A guard compares paths from the same base, and fails the run with PolicyEvaluationError if it cannot.
    basis: safety
