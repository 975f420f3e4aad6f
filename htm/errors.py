"""The one kind of error that is the user's to mend."""


class InputError(ValueError):
    """A value, file or request that cannot be used, with a message that says why and what to do.

    The page and the command show it as it is. Any other exception is a bug, and is logged.
    """
