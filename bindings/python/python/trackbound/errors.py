"""What is raised, and what is warned of."""

import warnings
from collections.abc import Iterable


class TrackboundError(ValueError):
    """Something that Trackbound has refused. Whatever raised it is as it was, and can still be used.

    Attributes:
        file: The file that is at fault, if one is.
        line: The line of that file, counted from 1.
        cause: What is wrong, without where.
    """

    def __init__(
        self, message: str, file: str | None = None, line: int | None = None, cause: str | None = None
    ) -> None:
        """Makes an error whose whole text is `message`."""
        super().__init__(message)
        self.file = file
        self.line = line
        self.cause = cause or message


class TrackboundWarning(UserWarning):
    """Something that is doubtful or has been left out, though it is not wrong."""


def warn_of(messages: Iterable[str]) -> None:
    """Issues each of the `messages` as a warning, at the line that called the caller."""
    for message in messages:
        warnings.warn(message, TrackboundWarning, stacklevel=3)
