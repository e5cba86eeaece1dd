// What each operation does to one element, in scalar C++ on bit patterns.
#pragma once

#include "variants.hpp"

#include <algorithm>

using Word = std::uint64_t;

inline Word allBits(const Element &element) { return ~Word(0) >> (64 - 8 * element.bytes); }
inline Word signBit(const Element &element) { return Word(1) << (8 * element.bytes - 1); }

inline double toReal(const Element &element, Word bits) {
  return element.bytes == 2   ? double(sycl::bit_cast<sycl::half>(std::uint16_t(bits)))
         : element.bytes == 4 ? sycl::bit_cast<float>(std::uint32_t(bits))
                              : sycl::bit_cast<double>(bits);
}

inline Word fromReal(const Element &element, double value) {
  return element.bytes == 2   ? sycl::bit_cast<std::uint16_t>(sycl::half(float(value)))
         : element.bytes == 4 ? sycl::bit_cast<std::uint32_t>(float(value))
                              : sycl::bit_cast<Word>(value);
}

/// The element's next value. Only a compare-exchange reads `expected`.
inline Word updated(const Variant &variant, Word old, Word operand, Word expected) {
  const Element &element = variant.element();
  const Word bits = allBits(element), sign = signBit(element);
  const auto real = [&](Word word) { return toReal(element, word); };
  // clang-format off
  switch (variant.op()) {
  case atomic_op::store:
  case atomic_op::xchg:     return operand;
  case atomic_op::inc:      return (old + 1) & bits;
  case atomic_op::dec:      return (old - 1) & bits;
  case atomic_op::add:      return (old + operand) & bits;
  case atomic_op::sub:      return (old - operand) & bits;
  case atomic_op::bit_and:  return old & operand;
  case atomic_op::bit_or:   return old | operand;
  case atomic_op::bit_xor:  return old ^ operand;
  case atomic_op::umin:     return std::min(old, operand);
  case atomic_op::umax:     return std::max(old, operand);
  case atomic_op::smin:     return std::min(old ^ sign, operand ^ sign) ^ sign;
  case atomic_op::smax:     return std::max(old ^ sign, operand ^ sign) ^ sign;
  case atomic_op::cmpxchg:  return old == expected ? operand : old;
  case atomic_op::fcmpxchg: return real(old) == real(expected) ? operand : old;
  case atomic_op::fadd:     return fromReal(element, real(old) + real(operand));
  case atomic_op::fsub:     return fromReal(element, real(old) - real(operand));
  case atomic_op::fmin:     return real(operand) < real(old) ? operand : old;
  case atomic_op::fmax:     return real(operand) > real(old) ? operand : old;
  default:                  return old;
  }
  // clang-format on
}
