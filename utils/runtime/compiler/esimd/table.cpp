#include "compiler/esimd/table.h"

#include "compiler/esimd/lowerings.h"

#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace emu {
namespace esimd {
namespace {

struct Row {
  /// After `llvm.genx.` or `llvm.`. Braces hold alternatives.
  StringRef intrinsics;
  /// The functions of DPC++'s headers that become them, after `__esimd_`.
  StringRef builtins;
  StringRef meaning;
  Lowering lowering = nullptr;
};

struct Section {
  StringRef title;
  std::vector<Row> rows;
};

const std::vector<Section> &sections() {
  // clang-format off
  static const std::vector<Section> all = {
    {"Regions and masks", {
      {"rdregion{i,f}", "rd{region,indirect}", "reads a strided or indexed region", readRegion},
      {"wrregion{i,f}", "wr{region,indirect}", "writes one, under a mask", writeRegion},
      {"vload", "vload", "reads an `ESIMD_PRIVATE` variable", readVariable},
      {"vstore", "vstore", "writes one", writeVariable},
      {"any", "any", "whether any lane is set", anyLane},
      {"all", "all", "whether every lane is set", allLanes},
      {"lane.id", "lane_id", "the lane in a `sycl_esimd_vectorize` function; elsewhere 0", ignore},
    }},
    {"Gather and scatter", {
      {"masked.gather", "{,slm_}gather_ld", "gathers from addresses or SLM", maskedGather},
      {"masked.scatter", "{,slm_}scatter_st", "scatters to them", maskedScatter},
      {"svm.gather", "svm_gather", "gathers from addresses", svmGather},
      {"svm.scatter", "svm_scatter", "scatters to them", svmScatter},
      {"svm.gather4.scaled", "svm_gather4_scaled", "gathers RGBA channels from addresses",
       svmGatherChannels},
      {"svm.scatter4.scaled", "svm_scatter4_scaled", "scatters them", svmScatterChannels},
      {"gather.masked.scaled2", "gather_masked_scaled2", "gathers from a buffer or SLM",
       surfaceGather},
      {"scatter.scaled", "scatter_scaled", "scatters to one", surfaceScatter},
      {"gather4.masked.scaled2", "gather4_masked_scaled2",
       "gathers RGBA channels from a buffer or SLM", surfaceGatherChannels},
      {"scatter4.scaled", "scatter4_scaled", "scatters them", surfaceScatterChannels},
      {"lsc.load{,.merge}.{stateless,bti,slm}", "lsc_load{,_merge}_{stateless,bti,slm}",
       "gathers 1 to 64 elements a lane, or loads a block", lscLoad},
      {"lsc.store.{stateless,bti,slm}", "lsc_store_{stateless,bti,slm}",
       "scatters them, or stores a block", lscStore},
      {"address.convert", "", "the address of a stateful accessor", surfaceAddress},
    }},
    {"Atomics", {
      {"svm.atomic.*", "svm_atomic{0,1,2}", "at addresses", svmAtomic},
      {"dword.atomic.*", "dword_atomic{0,1,2}", "in a buffer or SLM", dwordAtomic},
      {"lsc.xatomic.{stateless,bti,slm}", "lsc_xatomic_{stateless,bti,slm}_{0,1,2}",
       "in any of these, on 16, 32 or 64 bits", lscAtomic},
    }},
    {"Blocks", {
      {"oword.ld{,.unaligned}", "oword_ld{,_unaligned}", "loads from a buffer or SLM", owordLoad},
      {"oword.st", "oword_st", "stores to one", owordStore},
      {"lsc.load2d.stateless", "lsc_load2d_stateless",
       "loads 2-D blocks: plain, transposed or packed for DPAS; zeros beyond the surface", load2d},
      {"lsc.load.2d.ugm.desc{,.transpose,.vnni}", "lsc_load2d_descriptor{,_transpose,_transform}",
       "the same, through a descriptor", load2d},
      {"lsc.store2d.stateless", "lsc_store2d_stateless",
       "stores the part of a 2-D block that lies on the surface", store2d},
      {"lsc.store.2d.ugm.desc", "lsc_store_descriptor", "the same, through a descriptor", store2d},
      {"media.ld", "media_ld", "loads a block of an image's bytes; beyond an edge, the nearest texel", mediaLoad},
      {"media.st", "media_st", "stores the part of such a block that lies on the image", mediaStore},
      {"lsc.prefetch{.stateless,.bti,2d.stateless,.2d.ugm.desc}",
       "lsc_prefetch{_stateless,_bti,2d_stateless,_descriptor}",
       "does nothing, and is not checked", ignore},
    }},
    {"SLM and synchronisation", {
      {"slm.init", "slm_init", "reserves SLM; the size is a constant or specialization constant",
       ignore},
      {"fence", "fence", "orders memory accesses", fence},
      {"lsc.fence", "lsc_fence", "the same, with a scope", lscFence},
      {"barrier", "barrier", "waits for the work-group", barrier},
      {"sbarrier", "sbarrier", "signals that barrier, or waits at it", splitBarrier},
      {"nbarrier.arrive", "nbarrier_arrive",
       "signals a named barrier as producer, consumer or both", namedBarrierArrive},
      {"nbarrier", "nbarrier", "waits at one", namedBarrier},
      {"dummy.mov", "wait", "does nothing: results are never late here", ignore},
    }},
    {"Floating point", {
      {"absf", "abs", "absolute value", asIntrinsic(Intrinsic::fabs)},
      {"fmin", "fmin", "minimum; a number wins over NaN", asIntrinsic(Intrinsic::minnum)},
      {"fmax", "fmax", "maximum; a number wins over NaN", asIntrinsic(Intrinsic::maxnum)},
      {"rndd", "rndd", "rounds down", asIntrinsic(Intrinsic::floor)},
      {"rndu", "rndu", "rounds up", asIntrinsic(Intrinsic::ceil)},
      {"rnde", "rnde", "rounds to nearest even", asIntrinsic(Intrinsic::roundeven)},
      {"rndz", "rndz", "rounds towards zero", asIntrinsic(Intrinsic::trunc)},
      {"frc", "frc", "x - floor(x)", fraction},
      {"ieee.div", "ieee_div", "quotient", divide},
      {"inv", "inv", "1 / x", reciprocal},
      {"{,ieee.}sqrt", "{,ieee_}sqrt", "square root", asIntrinsic(Intrinsic::sqrt)},
      {"rsqrt", "rsqrt", "1 / sqrt(x)", reciprocalRoot},
      {"log", "log", "logarithm to base 2", fromLibrary("log2")},
      {"exp", "exp", "2 to the power x", fromLibrary("exp2")},
      {"pow", "pow", "x to the power y", fromLibrary("pow")},
      {"sin", "sin", "sine", fromLibrary("sin")},
      {"cos", "cos", "cosine", fromLibrary("cos")},
      {"dp4", "dp4", "dot product of each group of four", dotProduct4},
    }},
    {"Saturation and conversion", {
      {"sat", "sat", "clamps to [0, 1]; NaN gives 0", clampToUnit},
      {"fpto{s,u}i.sat", "fpto{s,u}i_sat", "converts to an integer, clamping", realToInteger},
      {"{ss,su,us,uu}trunc.sat", "{ss,su,us,uu}trunc_sat", "converts between integers, clamping",
       truncateSaturating},
      {"bf.cvt", "bf_cvt", "to bfloat16, rounding to nearest even, and back", convertBfloat16},
      {"tf32.cvt", "tf32_cvt", "to tfloat32, rounding to nearest even; denormals give 0",
       convertTf32},
      {"srnd", "srnd", "to half, rounding by 13 random bits", roundStochastically},
    }},
    {"Integers and bits", {
      {"absi", "abs", "absolute value", asIntrinsic(Intrinsic::abs)},
      {"smin", "smin", "signed minimum", asIntrinsic(Intrinsic::smin)},
      {"smax", "smax", "signed maximum", asIntrinsic(Intrinsic::smax)},
      {"umin", "umin", "unsigned minimum", asIntrinsic(Intrinsic::umin)},
      {"umax", "umax", "unsigned maximum", asIntrinsic(Intrinsic::umax)},
      {"{s,u}mulh", "{s,u}mulh", "upper half of the product", productHigh},
      {"{ss,su,us,uu}shl{,.sat}", "{ss,su,us,uu}shl{,_sat}", "shifts left", shiftLeft},
      {"ro{l,r}", "ro{l,r}", "rotates", rotate},
      {"{ss,su,us,uu}dp4a{,.sat}", "{ss,su,us,uu}dp4a{,_sat}",
       "adds the dot product of four bytes", dotProductOfBytes},
      {"cbit", "cbit", "counts set bits", countBits},
      {"lzd", "lzd", "counts leading zeros", asIntrinsic(Intrinsic::ctlz)},
      {"fbl", "fbl", "finds the lowest set bit", firstBitLow},
      {"{s,u}fbh", "{s,u}fbh", "finds the highest significant bit", firstBitHigh},
      {"bfrev", "bfrev", "reverses bits", asIntrinsic(Intrinsic::bitreverse)},
      {"bfi", "bfi", "inserts a bit field", insertField},
      {"sbfe", "sbfe", "extracts a signed bit field", extractField},
      {"bfn", "bfn", "any boolean function of three values", booleanFunction},
    }},
    {"Matrices", {
      {"dpas2", "dpas2", "C + A x B, on 2-, 4- and 8-bit integers, half, bfloat16 and tfloat32",
       dpas},
      {"dpas.nosrc0", "dpas_nosrc0", "A x B", dpasWithInfo},
      {"dpasw{,.nosrc0}", "dpasw{,_nosrc0}", "the same, with half of A from each thread of a pair",
       dpasWithInfo},
    }},
    {"Supported with no intrinsic", {
      {"", "{svm,slm}_block_{ld,st}", "arrive as plain loads and stores"},
      {"", "{pack,unpack}_mask", "arrive as plain casts"},
      {"", "fmadd", "arrives as OpenCL.std's `fma`"},
      {"", "get_surface_index", "arrives as a cast of the accessor's pointer"},
      {"", "{slm_alloc,slm_free,nbarrier_init,named_barrier_allocate}",
       "DPC++ works out the offsets and counts itself"},
    }},
    {"Not supported", {
      {"raw.send{,s}2{,.noresult}", "raw_send{,s}2{,_noresult}", "raw messages to the hardware"},
      {"", "{reduce,linearize}", "declared, but no public function uses them"},
    }},
  };
  // clang-format on
  return all;
}

const Lowering *search(StringRef name) {
  constexpr std::size_t maxAlternatives = 64;
  for (const Section &section : sections())
    for (const Row &row : section.rows)
      if (row.lowering &&
          cantFail(GlobPattern::create(row.intrinsics, maxAlternatives)).match(name))
        return &row.lowering;
  return nullptr;
}

std::string cell(StringRef names) { return names.empty() ? "" : "`" + names.str() + "`"; }

} // namespace

StringRef intrinsicName(StringRef symbol) {
  static const Regex firstType(R"(\.(v[0-9]+)?[fip][0-9])");
  if (SmallVector<StringRef> match; firstType.match(symbol, &match))
    symbol = symbol.take_front(match[0].begin() - symbol.begin());
  symbol.consume_front("llvm.genx.");
  symbol.consume_front("llvm.");
  return symbol;
}

std::vector<CallInst *> callsNamed(Function &function, StringRef prefix) {
  std::vector<CallInst *> calls = allOf<CallInst>(function);
  std::erase_if(calls, [&](const CallInst *call) {
    StringRef symbol = call->getCalledOperand()->getName();
    return !symbol.consume_front("llvm.genx.") || !symbol.starts_with(prefix);
  });
  return calls;
}

} // namespace esimd

const Lowering *findEsimdLowering(StringRef symbol) {
  if (!symbol.starts_with("llvm.genx.") && !symbol.starts_with("llvm.masked."))
    return nullptr;
  static StringMap<const Lowering *> known;
  const auto [entry, isNew] = known.try_emplace(symbol);
  if (isNew)
    entry->second = esimd::search(esimd::intrinsicName(symbol));
  return entry->second;
}

void prepareEsimd(Kernel &kernel) {
  esimd::reserveSlm(kernel);
  esimd::relaxAlignments(kernel);
  esimd::prepareBarriers(kernel);
  esimd::giveHomes(kernel);
  // The two threads that share a matrix are a sub-group.
  if (esimd::callsNamed(*kernel.body, "dpasw").empty())
    return;
  if (!kernel.code.esimd)
    throw Unsupported("dpasw under invoke_simd");
  kernel.code.subGroupSize = 2;
}

std::string esimdIntrinsicsPage() {
  std::string page;
  raw_string_ostream out(page);
  for (const esimd::Section &section : esimd::sections()) {
    out << "\n### " << section.title << "\n\n| Intrinsic | Builtin | Meaning |\n|---|---|---|\n";
    for (const esimd::Row &row : section.rows)
      out << "| " << esimd::cell(row.intrinsics) << " | " << esimd::cell(row.builtins) << " | "
          << row.meaning << " |\n";
  }
  return page;
}

} // namespace emu
