# The cases need the tools that come with a published runtime.
clauses:
  bundled.read:
    text: read_file gives the lines from an offset up to a limit, and says whether more follow.
    basis: agreed
  bundled.write:
    text: write_file makes or replaces a file and its folders, with exactly the given text in UTF-8.
    basis: agreed
  bundled.edit:
    text: edit_file replaces text that stands exactly once, or with replace_all everywhere, and else changes nothing.
    basis: agreed
  bundled.edit.rest:
    text: edit_file leaves the rest of the file as it was, byte for byte.
    basis: safety
  bundled.cwd:
    text: The file and shell tools start at the input cwd.
    basis: agreed
  bundled.links:
    text: A policy on paths judges the file that a symbolic link leads to.
    basis: agreed
  bundled.shell:
    text: run_shell gives a command's exit code and both outputs, cut at 200,000 characters, and ends it at its timeout.
    basis: agreed
  bundled.shell.time:
    text: run_shell gives a command 30 seconds by default, and 300 at most.
    basis: agreed
  bundled.shell.cancel:
    text: A cancellation ends the command that is running.
    basis: safety
  bundled.confirm:
    text: confirm_user shows its message and approves only on y or yes, with two tries.
    basis: agreed
  bundled.ask:
    text: ask_user shows its question and gives a non-empty answer, or one of its options by number or text, with two tries. Else it raises.
    basis: agreed
  bundled.no-console:
    text: Without a console, confirm_user raises.
    basis: spec
    source: nemoir-runtime README, Policy boundary
  bundled.ui-host:
    text: A UI host serves user.confirm and user.elicit, unless the caller gives a tool for them.
    basis: agreed
  bundled.ui-host.cancel:
    text: A cancellation reaches a pending dialog.
    basis: spec
    source: web-runtime README, Cancellation
  bundled.http.request:
    text: http_fetch sends the method, headers and body that it is given, a body that is no text as JSON, and no cookies.
    basis: agreed
  bundled.http.response:
    text: http_fetch gives any response's status, headers and body, and fails only if there is none.
    basis: agreed
  bundled.code.approval:
    text: Code over the sandbox's limit of 64 KiB is refused before anyone is asked to approve it.
    basis: agreed
  bundled.code.limits:
    text: The limits that an agent is given for code reach its worker and its sandbox. A worker has 30 seconds by default.
    basis: spec
    source: web-runtime API types, BrowserToolsOptions
  bundled.code.text:
    text: The sandbox is given no code that is not text.
    basis: safety
