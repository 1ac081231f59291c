"""What goes wrong, by the exit status that the command would give."""


class KernelError(Exception):
    """A run has an error finding (exit 1). Only Result.raise_for_errors raises it."""


class BadRequest(ValueError):
    """The arguments, files or sizes are wrong, and nothing has run (exit 2)."""


class CannotBuild(Exception):
    """The source does not compile, or needs something that is not modelled (exit 3)."""
