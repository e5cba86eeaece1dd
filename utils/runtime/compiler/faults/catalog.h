// The faults that --inject can plant in kernels.
#pragma once

#include <array>
#include <string_view>

namespace emu {

struct FaultName {
  std::string_view name;
  std::string_view description;
  /// The public issue, or the commit that mended one, on which it is modelled.
  std::string_view report = {};
};

inline constexpr auto kernelFaults = std::to_array<FaultName>({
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
    {"umax-signed", "unsigned atomic maximum compares as signed",
     "SPIRV-LLVM-Translator@6c32a4cc33"},
    {"atomic-sub-dropped", "the atomic subtraction of a SYCL kernel changes nothing",
     "intel/llvm#7252"},
    {"cmpxchg-spurious-failure", "a strong compare-exchange fails though the values match",
     "SPIRV-LLVM-Translator@b226eb5060"},
    // ESIMD
    {"block-predicate-ignored", "an ESIMD block access runs under a false predicate",
     "intel/llvm#6688"},
    {"pass-through-zeroed", "the masked lanes of a gather return zero, not their own values",
     "AcademySoftwareFoundation/OpenImageIO#4183"},
    // Group functions
    {"shuffle-up-absolute", "shift_group_right takes its distance for a lane", "intel/llvm#5359"},
    {"shuffle-down-low-half", "shift_group_left moves only the low half of 64 bits",
     "intel-graphics-compiler@42b9ec40e6"},
    {"shuffle-down-wraps-at-8", "shift_group_left stays within each eight lanes",
     "intel-graphics-compiler@f346eaf412"},
    {"broadcast-one-dimension", "a broadcast heeds only the first coordinate of its source",
     "SPIRV-LLVM-Translator@0bf1b5f112"},
    {"group-all-is-any", "all_of_group holds if any work-item agrees", "pocl@672c074440"},
    {"group-min-unsigned", "a group's signed minimum compares as unsigned",
     "KhronosGroup/SPIRV-Cross#1236"},
    {"group-max-signed", "a group's unsigned maximum compares as signed",
     "llvm/llvm-project#188598"},
    {"scan-low-half", "a scan of 64-bit sums keeps only their low halves",
     "intel-graphics-compiler@63cce63052"},
    {"reduce-late-items-dropped", "a work-group's sum leaves out the work-items from 64 on",
     "AMReX-Codes/amrex#5854"},
    // Integers
    {"rotate-16-bit", "a 32-bit rotate works on 16 bits, and extends their sign",
     "intel/intel-graphics-compiler#211"},
    {"mul-hi-off-by-one", "a negative 64-bit mul_hi is one too large", "jrprice/Oclgrind#16"},
    {"mad-sat-16-bit", "unsigned 32-bit mad_sat saturates at 65535", "Oclgrind@756b3adef8"},
    {"hadd-overflows", "hadd adds before it halves", "Oclgrind@c1172da0f4"},
    {"rhadd-overflows", "unsigned rhadd adds before it halves", "Oclgrind@47d8630196"},
    {"add-sat-64-wraps", "64-bit add_sat wraps around", "intel-graphics-compiler@3bf00cbf20"},
    {"sub-sat-wraps", "sub_sat wraps around", "intel-graphics-compiler@460ba4204c"},
    {"clamp-has-no-top", "an integer clamp ignores its upper bound", "Oclgrind@8b04cde7fc"},
    {"negative-index-zero-extended", "a 32-bit index is widened without its sign",
     "intel-graphics-compiler@f94cbda20b"},
    {"switch-low-half", "a switch on 64 bits compares only 32", "SPIRV-LLVM-Translator@a4315fa47d"},
    {"initialiser-short", "the initialiser of a private array covers only a quarter of it",
     "SPIRV-LLVM-Translator@9d93cd0ae2"},
    // Floating point
    {"round-minus-zero-lost", "round gives 0 for -0", "intel-graphics-compiler@a56fbaac39"},
    {"fmax-keeps-nan", "fmax returns a NaN operand, not the other one", "Oclgrind@aa6f9a097a"},
    {"fma-unfused", "fma rounds its product", "Oclgrind@c9cb111197"},
    {"fmod-sign-of-divisor", "fmod takes the sign of its divisor",
     "SPIRV-LLVM-Translator@f0f4827021"},
    {"divide-by-reciprocal", "a division of doubles multiplies by a reciprocal",
     "intel-graphics-compiler@6c1d7dab7c"},
    {"divide-flushes-denormals", "a division of doubles gives zero for a denormal",
     "intel-graphics-compiler@76268555a1"},
    {"subnormal-is-normal", "isnormal holds for a denormal", "SPIRV-LLVM-Translator@a3a498db77"},
    {"half-truncates", "float becomes half by truncation", "pocl@cde3ae8dbe"},
    {"rounding-mode-dropped", "a conversion to an integer truncates, whatever its mode",
     "SPIRV-LLVM-Translator@1361c6ce11"},
    {"ulong-to-float-rounds-twice", "a 64-bit integer becomes a float by way of a double",
     "Oclgrind@014f8582f7"},
});

} // namespace emu
