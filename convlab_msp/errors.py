"""The one kind of error that is the user's to fix."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message is one line that names the file, the place and the cause."""


@contextmanager
def at(place: object) -> Iterator[None]:
    """Puts `place` in front of any `InputError` raised inside, so that nested readers build up a full address."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None
