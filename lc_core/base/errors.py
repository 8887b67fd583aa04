"""The two ways in which a call ends without a result."""


class InputError(ValueError):
    """The user's data or settings cannot be used; the message says why and what to do."""


class Cancelled(Exception):
    """The caller set the cancel event before the work was done."""
