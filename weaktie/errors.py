"""The one exception that users are meant to read."""


class InputError(ValueError):
    """A mistake in a file or an option. Its message names the cause and, where there is one, the fix."""
