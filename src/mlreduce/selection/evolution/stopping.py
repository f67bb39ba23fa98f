"""Ending the searches in other threads, which Ctrl-C does not reach."""


class Stopped(Exception):
    """Raised within a search whose result nobody waits for any more."""


class Stop:
    """Shared by the searches of one fit. Each calls `check` several times a second."""

    requested = False

    def check(self) -> None:
        if self.requested:
            raise Stopped
