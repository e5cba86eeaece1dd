"""Keeps a command's output within bounds."""

import re

#: Bytes kept of each end.
KEPT_BYTES = 128 * 1024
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
