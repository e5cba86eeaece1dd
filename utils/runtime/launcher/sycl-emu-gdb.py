"""What `sycl-emu gdb` teaches gdb. A kernel's functions are inlined, so gdb cannot call them: these
xmethods stand in for those that give ids and elements.
"""

import re
from collections.abc import Callable

import gdb
import gdb.types
import gdb.xmethod

Method = Callable[..., gdb.Value]
_LIBRARY_SOURCE = re.compile(r"/include/(?:sycl|c\+\+)/|/libdevice/|/sysdeps/|/nptl/|/stdlib/")
_INT3, _SI_KERNEL = b"\xcc", 0x80
_FAILED_ASSERTION = re.compile(r"emu::abortOn\b")


def _dimensions(value: gdb.Value) -> int:
    return int(re.search(r"<(\d)", str(value.type.strip_typedefs()))[1])


def _per_dimension(item: gdb.Value, field: str) -> list[int]:
    """In SYCL's order, whose last dimension is x."""
    if field == "global_range":
        ranges = _per_dimension(item, "local_range"), _per_dimension(item, "group_range")
        return [size * count for size, count in zip(*ranges, strict=True)]
    triple = gdb.selected_frame().read_var("__work_item")[field]
    return [int(triple[axis]) for axis in "zyx"[-_dimensions(item) :]]


def _linear(indices: list[int], sizes: list[int]) -> int:
    position = 0
    for index, size in zip(indices, sizes, strict=True):
        position = position * size + index
    return position


def _id(field: str) -> Method:
    def method(item: gdb.Value, *dimension: gdb.Value) -> gdb.Value:
        values = _per_dimension(item, field)
        if dimension:
            return gdb.Value(values[int(dimension[0])])
        return gdb.parse_and_eval("{" + ", ".join(map(str, values)) + "}")

    return method


def _linear_id(field: str, sizes: str) -> Method:
    return lambda item: gdb.Value(_linear(_per_dimension(item, field), _per_dimension(item, sizes)))


def _numbers(array: gdb.Value) -> list[int]:
    """Of a sycl::id or a sycl::range."""
    return [int(array["common_array"][i]) for i in range(_dimensions(array))]


def _component(array: gdb.Value, index: gdb.Value) -> gdb.Value:
    return array["common_array"][index]


def _element(accessor: gdb.Value, index: gdb.Value) -> gdb.Value:
    """DPC++ has added an accessor's offset to its pointer."""
    sizes = _numbers(accessor["impl"]["MemRange"])
    is_id = index.type.strip_typedefs().code == gdb.TYPE_CODE_STRUCT
    indices = _numbers(index) if is_id else [int(index)]
    if len(indices) != len(sizes):
        raise gdb.GdbError("index an accessor of several dimensions with a sycl::id")
    return accessor["MData"][_linear(indices, sizes)]


_METHODS: dict[str, dict[str, Method]] = {
    "nd_item": {
        "get_global_id": _id("global_id"),
        "get_local_id": _id("local_id"),
        "get_group": _id("group_id"),
        "get_global_range": _id("global_range"),
        "get_local_range": _id("local_range"),
        "get_group_range": _id("group_range"),
        "get_global_linear_id": _linear_id("global_id", "global_range"),
        "get_local_linear_id": _linear_id("local_id", "local_range"),
        "get_group_linear_id": _linear_id("group_id", "group_range"),
    },
    "item": dict.fromkeys(
        ["get_id", "operator[]"], lambda item, index: _component(item["MImpl"]["MIndex"], index)
    ),
    "id|range": dict.fromkeys(["get", "operator[]"], _component),
    "accessor|local_accessor": {"operator[]": _element},
}


class _Worker(gdb.xmethod.XMethodWorker):
    def __init__(self, method: Method, parameters: list[gdb.Type]) -> None:
        self._method, self._parameters = method, parameters

    def get_arg_types(self) -> list[gdb.Type]:
        return self._parameters

    def get_result_type(self, *_: gdb.Value) -> gdb.Type:
        return gdb.lookup_type("unsigned long")

    def __call__(self, this: gdb.Value, *arguments: gdb.Value) -> gdb.Value:
        return self._method(this.dereference(), *arguments)


class _Matcher(gdb.xmethod.XMethodMatcher):
    def match(self, class_type: gdb.Type, name: str) -> list[_Worker]:
        for classes, methods in _METHODS.items():
            found = re.match(rf"sycl::_V1::(?:{classes})<(?:.*?, )??(\d)\b", class_type.tag or "")
            if not found or name not in methods:
                continue
            overloads = [[gdb.lookup_type("int")]]
            if classes == "nd_item":
                overloads.append([])
            elif methods[name] is _element:
                if not gdb.types.has_field(class_type, "impl") or not _is_in_kernel():
                    return []
                overloads.append([gdb.lookup_type(f"sycl::_V1::id<{found[1]}>")])
            return [_Worker(methods[name], parameters) for parameters in overloads]
        return []


def _is_in_kernel() -> bool:
    return gdb.lookup_symbol("__work_item")[0] is not None


def _select_users_frame(event: gdb.StopEvent) -> None:
    """A finding may stop in the driver, or in a function of the SYCL headers."""
    frame = gdb.newest_frame()
    is_finding = type(event) is gdb.StopEvent and _follows_trap(frame)
    if not is_finding and getattr(event, "stop_signal", "") != "SIGABRT":
        return
    while frame:
        is_finding |= bool(_FAILED_ASSERTION.match(frame.name() or ""))
        source = frame.find_sal().symtab
        if is_finding and source and not _LIBRARY_SOURCE.search(source.fullname()):
            if frame.level() > 0:
                gdb.execute(f"frame {frame.level()}")
            return
        frame = frame.older()


def _follows_trap(frame: gdb.Frame) -> bool:
    try:
        previous = bytes(gdb.selected_inferior().read_memory(frame.pc() - 1, 1))
        return previous == _INT3 and int(gdb.parse_and_eval("$_siginfo.si_code")) == _SI_KERNEL
    except gdb.error:
        return False


gdb.xmethod.register_xmethod_matcher(None, _Matcher("sycl-emu"), replace=True)
gdb.events.stop.connect(_select_users_frame)
