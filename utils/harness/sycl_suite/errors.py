"""Errors that the user can put right, as opposed to bugs in the harness."""


class UsageError(Exception):
    """Wrong usage or configuration. The message names the cause; the exit status is 2."""

    exit_status = 2


class AbsentDeviceError(UsageError):
    def __init__(self, message: str, device: str = "") -> None:
        super().__init__(message)
        self.device = device


class InfrastructureError(UsageError):
    """The machine is at fault; the exit status is 3."""

    exit_status = 3
