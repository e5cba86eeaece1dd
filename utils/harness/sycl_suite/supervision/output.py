"""Keeps a command's output within bounds."""

import re

#: Bytes kept of each end.
KEPT_BYTES = 128 * 1024
#: Of one command. That is some 800,000 cases.
JUDGED_BYTES = 32 << 20
# The verdict rests on these lines, so they are kept from the middle too.
_DECISIVE = re.compile(rb"^(?:CASE [^\n]{1,500}: fail|sycl-emu: error: [^\n]{1,500})\n", re.M)


class CappedOutput:
    """The head and the tail of a stream."""

    def __init__(self) -> None:
        self._head = bytearray()
        self._rescued = bytearray()
        self._tail = bytearray()
        self._dropped = 0

    def add(self, chunk: bytes) -> None:
        room = KEPT_BYTES - len(self._head)
        self._head += chunk[:room]
        self._tail += chunk[room:]
        if len(self._tail) > 2 * KEPT_BYTES:
            surplus = len(self._tail) - KEPT_BYTES
            cut = self._tail.rfind(b"\n", 0, surplus) + 1 or surplus
            if len(self._rescued) < KEPT_BYTES:
                self._rescued += b"".join(_DECISIVE.findall(self._tail, 0, cut))
            del self._tail[:cut]
            self._dropped += cut

    def text(self) -> str:
        gap = b"\n[%d bytes left out]\n" % self._dropped if self._dropped else b""
        return (self._head + gap + self._rescued + self._tail).decode(errors="replace")


class WholeOutput(CappedOutput):
    """Also keeps the middle, so that every case and message counts towards the verdict."""

    def __init__(self) -> None:
        super().__init__()
        self._all: bytearray | None = bytearray()

    def add(self, chunk: bytes) -> None:
        super().add(chunk)
        if self._all is not None:
            self._all += chunk
            self._all = self._all if len(self._all) <= JUDGED_BYTES else None

    def uncut(self) -> str | None:
        """Empty if `text` has it all; None if it was too much to keep."""
        if self._all is None:
            return None
        return self._all.decode(errors="replace") if self._dropped else ""
