"""Which public functions belong to which suite. The toolchain's headers supply their overloads."""

import re

#: Declare all that the areas name.
HEADERS = ("sycl/sycl.hpp", "sycl/ext/intel/esimd.hpp", "sycl/ext/oneapi/backend/level_zero.hpp")

_ONEAPI = r"ext::oneapi::experimental::"
_ESIMD = r"ext::intel::(experimental::)?esimd::"
_SUBMITTER = rf"((queue|handler)::|{_ONEAPI})"

#: Patterns for names below `sycl::`.
_AREAS = {
    "usm": (
        r"(malloc|aligned_alloc)(_\w+)?|free|get_pointer_(type|device)|usm_allocator::.+",
        rf"{_SUBMITTER}(memcpy|memset|fill|copy|prefetch|mem_advise|ext_oneapi_\w+2d)",
        rf"{_ONEAPI}(prepare_for|release_from)_device_copy",
    ),
    "multi_ptr": (
        r"multi_ptr::.+|address_space_cast|(local_)?accessor::get_multi_ptr",
        rf"{_ONEAPI}(static|dynamic)_address_cast",
    ),
    "kernel-arguments": (
        rf"{_SUBMITTER}(set_args?|single_task|parallel_for(_work_group)?|nd_launch)",
        rf"{_ONEAPI}(raw_kernel_arg|work_group_memory)::.+",
    ),
    "esimd-memory": (
        rf"{_ESIMD}(lsc_)?(slm_)?(gather|scatter|block_(load|store)|scalar_(load|store))\w*",
        rf"{_ESIMD}(lsc_)?(prefetch|(load|store|prefetch)_2d|fence|barrier|slm_init)",
        rf"{_ESIMD}(media_block_\w+|mask_(expand_load|compress_store)|slm_allocator::.+)",
        rf"{_ESIMD}detail::simd_obj_impl::copy_(from|to)",
    ),
    "esimd-atomics": (rf"{_ESIMD}(lsc_)?(slm_)?atomic_update",),
    "selector": (
        r"\w+_selector_v|aspect_selector|ext::oneapi::filter_selector::.+",
        r"device::(device|get_devices|create_sub_devices)",
        r"platform::(platform|get_devices|get_platforms)",
    ),
    "level-zero": (
        r"get_native|make_(platform|device|context|queue|event|buffer|kernel(_bundle)?)",
        r"(queue|handler)::ext_oneapi_(submit_)?barrier|handler::depends_on",
        r"queue::(submit|wait|wait_and_throw|ext_oneapi_empty|ext_oneapi_[gs]et_\w+_event)",
        r"event::(wait\w*|get_wait_list|get_profiling_info)",
        rf"{_ONEAPI}(submit(_with_event)?|(partial_)?barrier|submit_profiling_tag)",
    ),
}
NAMES = tuple(_AREAS)


def area_of(name: str, signature: str) -> str | None:
    if name.startswith("operator") and "multi_ptr<" in signature:
        return "multi_ptr"
    return next((area for area, each in _AREAS.items() if re.fullmatch("|".join(each), name)), None)
