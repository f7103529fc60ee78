"""Exit statuses of the `robint` command. This module imports nothing, so that it loads before any handler."""

EXIT_BAD_INPUT = 2
#: The statuses that a shell reports for a process killed by SIGINT and by SIGPIPE.
EXIT_INTERRUPTED = 130
EXIT_BROKEN_PIPE = 141
