// The faults that --inject can plant in kernels.
#pragma once

#include <array>
#include <string_view>

namespace emu {

struct KernelFault {
  std::string_view name;
  std::string_view description;
};

inline constexpr auto kernelFaults = std::to_array<KernelFault>({
    {"store-dropped", "an ESIMD atomic store or exchange writes nothing"},
    {"mask-ignored", "ESIMD atomics run their masked lanes too"},
    {"mask-ignored-last-lane", "ESIMD atomics always run their last lane"},
    {"mask-wraps-at-8", "lanes 8 and up of an ESIMD atomic take the mask of lanes 0 to 7"},
    {"mask-wraps-at-16", "lanes 16 and up of an ESIMD atomic take the mask of lanes 0 to 15"},
    {"mask-ignored-slm", "ESIMD atomics on SLM run their masked lanes too"},
    {"mask-ignored-lsc", "the LSC forms of ESIMD atomics run their masked lanes too"},
    {"gather-mask-ignored", "an ESIMD gather reads its masked lanes too"},
    {"scatter-mask-ignored", "an ESIMD scatter writes its masked lanes too"},
    {"odd-width-lane-lost", "an ESIMD atomic whose width is no power of two skips its last lane"},
    {"aliased-lanes-merged", "a lane of an ESIMD atomic is lost if its neighbour has its address"},
    {"cmpxchg-swapped", "ESIMD compare-exchange swaps its new and expected values"},
    {"umin-signed", "unsigned atomic minimum compares as signed"},
    {"smax-unsigned", "signed atomic maximum compares as unsigned"},
    {"sub-adds", "atomic subtraction and decrement add"},
    {"xor-is-or", "atomic exclusive or is inclusive"},
    {"atomic-returns-new", "atomic addition returns the new value, not the old one"},
    {"atomic-not-atomic", "integer atomic addition is a separate load and store"},
    {"atomic16-clobbers", "a 16-bit atomic clears the other half of its dword"},
    {"atomic64-truncated", "64-bit atomic addition drops the upper half of its operand"},
    {"atomic64-carry-lost", "64-bit atomic addition does not carry into the upper half"},
    {"float-bits-lost", "a 32-bit atomic store or exchange turns -0 into 0, and all NaNs into one"},
    {"fmax-as-integer", "atomic maximum of floats compares their bits as signed integers"},
    {"barrier-dropped", "work-group barriers do not wait"},
    {"barrier-fence-local", "work-group barriers wait, but fence only local memory"},
    {"sub-group-barrier-dropped", "sub-group barriers do nothing"},
    {"fence-dropped", "memory fences do nothing"},
    {"atomic-order-relaxed", "atomics neither acquire nor release"},
    {"atomic-scope-narrowed", "atomics are atomic only within a work-group"},
});

} // namespace emu
