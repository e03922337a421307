"""What a submission may use, and what the runner may use to hold it to that."""

import math
from dataclasses import dataclass, fields

MB = 2**20


@dataclass(frozen=True)
class Limits:
    seconds: float = 10.0  # CPU time for one request or one statement; as much again asleep
    submission_seconds: float = 300.0  # both together, for all that a submission runs
    wall_factor: float = 30.0  # the clock's backstop, as a multiple of the CPU limit
    memory_mb: float = 1024
    scratch_mb: float = 32
    reply_mb: float = 16  # one result, or the arguments of one call to a stand-in

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if type(value) not in (int, float) or not 0 < value < math.inf:
                raise ValueError(f"the limit {field.name} must be a number above 0, not {value!r}")


@dataclass(frozen=True)
class Means:
    """Each is used where the system has it. Turning one off shows a system without it."""

    fork: bool = True
    sandbox: bool = True  # Landlock or Seatbelt
    seccomp: bool = True
    other_user: bool = True  # as root without Landlock
