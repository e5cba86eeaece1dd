// The product of form, operation, element type and width: what is legal, what hardware it needs,
// and which part of it pre-commit runs.
#pragma once

#include "place.hpp"

#include <cstdint>
#include <iterator>
#include <string>
#include <tuple>

using esimd::atomic_op;

enum class Api {
  Atomic,       ///< atomic_update and slm_atomic_update
  HintedAtomic, ///< atomic_update with cache hints
  NativeAtomic, ///< atomic_update with a native::lsc::atomic_op
  LscAtomic,    ///< lsc_atomic_update and lsc_slm_atomic_update
  Gather,       ///< gather for a load, scatter for a store
  PassThrough,  ///< gather with values for its masked lanes
  LscGather,    ///< lsc_gather and lsc_scatter
};

enum class Hardware {
  Any,  ///< Every GPU that runs ESIMD.
  Lsc,  ///< DG2 and later.
  Pvc,  ///< Ponte Vecchio and later.
  Rare, ///< The headers accept it, but no one Intel GPU is documented to have it all.
};

enum class Number { Signed, Unsigned, Real };

struct Element {
  const char *name;
  Number number;
  int bytes;
};

using ElementTypes =
    std::tuple<std::int8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t, std::int64_t,
               std::uint64_t, sycl::half, float, double>;
constexpr Element elements[] = {
    {"int8", Number::Signed, 1},     {"int16", Number::Signed, 2},
    {"uint16", Number::Unsigned, 2}, {"int32", Number::Signed, 4},
    {"uint32", Number::Unsigned, 4}, {"int64", Number::Signed, 8},
    {"uint64", Number::Unsigned, 8}, {"half", Number::Real, 2},
    {"float", Number::Real, 4},      {"double", Number::Real, 8},
};

struct Operation {
  const char *name;
  atomic_op op;
};

constexpr Operation operations[] = {
    {"load", atomic_op::load},       {"store", atomic_op::store},       {"inc", atomic_op::inc},
    {"dec", atomic_op::dec},         {"add", atomic_op::add},           {"sub", atomic_op::sub},
    {"and", atomic_op::bit_and},     {"or", atomic_op::bit_or},         {"xor", atomic_op::bit_xor},
    {"cmpxchg", atomic_op::cmpxchg}, {"xchg", atomic_op::xchg},         {"smin", atomic_op::smin},
    {"smax", atomic_op::smax},       {"umin", atomic_op::umin},         {"umax", atomic_op::umax},
    {"fadd", atomic_op::fadd},       {"fsub", atomic_op::fsub},         {"fmin", atomic_op::fmin},
    {"fmax", atomic_op::fmax},       {"fcmpxchg", atomic_op::fcmpxchg},
};

constexpr int widths[] = {1, 2, 4, 8, 12, 16, 32};
constexpr int maxWidth = 32;

#ifdef __ESIMD_FORCE_STATELESS_MEM
constexpr bool accessorsAreSurfaces = false;
#else
constexpr bool accessorsAreSurfaces = true;
#endif

template <typename T, typename... Others> constexpr bool isOneOf(T value, Others... others) {
  return ((value == others) || ...);
}

struct Variant {
  Api api;
  Memory memory;
  /// Indices into the tables above.
  int elementIndex, operationIndex;
  int width;

  constexpr atomic_op op() const { return operations[operationIndex].op; }
  constexpr const Element &element() const { return elements[elementIndex]; }
  constexpr bool isAtomic() const { return api < Api::Gather; }
  constexpr bool isLocal() const { return isOneOf(memory, Memory::Slm, Memory::LocalAccessor); }
  constexpr bool isFloatSum() const { return isOneOf(op(), atomic_op::fadd, atomic_op::fsub); }
  constexpr bool isFloatOperation() const {
    return isFloatSum() || isOneOf(op(), atomic_op::fmin, atomic_op::fmax, atomic_op::fcmpxchg);
  }

  constexpr bool needsLsc() const {
    const bool olderMessage = isOneOf(api, Api::Atomic, Api::Gather) && (width & (width - 1)) == 0;
    return !olderMessage || (isAtomic() && (element().bytes == 2 || isFloatOperation())) ||
           (element().bytes == 8 && (isLocal() || (isSurface() && !isAtomic())));
  }

  constexpr Hardware hardware() const {
    const bool real = element().number == Number::Real, wide = element().bytes == 8;
    // Intel's compiler has an instruction for these, and a loop for the other atomics on double.
    if (real && wide && isAtomic() && !isLocal() && (isFloatSum() || !isFloatOperation()))
      return Hardware::Pvc;
    if ((real && wide) || (isAtomic() && isLocal() && (wide || isFloatSum())) ||
        (isFloatSum() && element().bytes == 2))
      return Hardware::Rare;
    return needsLsc() ? Hardware::Lsc : Hardware::Any;
  }

  constexpr bool isLegal() const {
    const Number number = element().number;
    if (!isAtomic())
      return op() == atomic_op::load || (op() == atomic_op::store && api != Api::PassThrough);
    if (element().bytes == 1 || (element().bytes == 8 && isSurface() && !needsLsc()))
      return false;
    if (isOneOf(op(), atomic_op::load, atomic_op::store))
      return true;
    if (isOneOf(op(), atomic_op::smin, atomic_op::smax))
      return number == Number::Signed;
    if (isOneOf(op(), atomic_op::umin, atomic_op::umax))
      return number == Number::Unsigned;
    // LSC spells an exchange "store".
    return isFloatOperation() == (number == Number::Real) &&
           !(op() == atomic_op::xchg && needsLsc());
  }

  std::string name() const {
    const char *apis[] = {"atomic", "hinted",       "native",    "lsc",
                          "gather", "pass-through", "lsc-gather"};
    return std::string(apis[int(api)]) + "/" + memoryNames[int(memory)] + "/" +
           operations[operationIndex].name + "/" + element().name + "x" + std::to_string(width);
  }

private:
  constexpr bool isSurface() const { return memory == Memory::Accessor && accessorsAreSurfaces; }
};

struct Variants {
  Variant items[std::size(operations) * std::size(widths)];
  int count;
};

#ifdef SYCL_SUITE_FULL
constexpr bool wholeProduct = true;
#else
constexpr bool wholeProduct = false;
#endif

/// The variants of one form and element type. The sample takes one width for each operation, in a
/// rotation; atomic_sample.cpp checks what that covers.
constexpr Variants variantsOf(Api api, Memory memory, Hardware hardware, int element,
                              bool whole = wholeProduct) {
  Variants chosen{};
  for (int operation = 0; operation < int(std::size(operations)); ++operation) {
    const int first = chosen.count;
    for (const int width : widths)
      if (const Variant v{api, memory, element, operation, width};
          v.isLegal() && v.hardware() == hardware)
        chosen.items[chosen.count++] = v;
    if (const int candidates = chosen.count - first; !whole && candidates > 0) {
      const int turn = operation + element + 3 * int(memory) + 2 * int(api);
      chosen.items[first] = chosen.items[first + turn % candidates];
      chosen.count = first + 1;
    }
  }
  return chosen;
}
