"""Limits on the work that patterns from strangers may cause."""

import time

from kvindex.base.errors import InputError

DEFAULT_SECONDS = 10.0
_MAX_HELD = 2_000_000  # a few hundred megabytes
_STEPS_BETWEEN_LOOKS = 5000


class Allowance:
    """For one batch. With `seconds` None there is no limit."""

    def __init__(self, seconds: float | None) -> None:
        self._seconds, self._began = seconds, time.thread_time()
        self._steps = self._held = 0

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _STEPS_BETWEEN_LOOKS and self._seconds is not None:
            self._steps = 0
            if time.thread_time() - self._began > self._seconds:
                raise _refusal(f"matching took over {self._seconds:g} seconds")

    def hold(self, items: int) -> None:
        """Account for items that stay in memory, before making them."""
        self.check_room(items)
        self._held += items
        self.spend(items)

    def check_room(self, items: int) -> None:
        if self._held + items > _MAX_HELD and self._seconds is not None:
            raise _refusal("they match too much to be held in memory")


def _refusal(cause: str) -> InputError:
    return InputError("the patterns", cause, "Use narrower patterns or less text, or run them from a file.")
