// Seeded histories of fills, copies and kernels, held to a model that knows where each byte began.
// After each history a kernel branches on every byte that the model calls initialised, and others
// on a sample of the rest. The program prints the findings that the model expects, for FileCheck.
//
// REQUIRES: emulator && !level_zero_v2_adapter
// RUN: %{build} -O2 -o %t.out
// DEFINE: %{compare} = FileCheck %t.expected --input-file %t.found --implicit-check-not=error
// RUN: %{run} not %t.out >%t.expected 2>%t.found
// RUN: %{compare}
// RUN: %{run} not env -u SYCL_EMU_SEED SYCL_EMU_OPTIMISE=1 %t.out >%t.expected 2>%t.found
// RUN: %{compare}

#include <suite/device.hpp>

#include <sycl/atomic_ref.hpp>
#include <sycl/group_barrier.hpp>

#include <random>

using Word = std::uint64_t;
constexpr int histories = 12, samplesPerHistory = 3, stepsPerHistory = 14;
constexpr int wordBytes = sizeof(Word), leastWords = 16;

/// For each byte, a bit for each allocation whose uninitialised bytes it may stem from.
using Origins = std::vector<unsigned>;

struct Allocation {
  Word *words;
  Origins origins;

  unsigned char *bytes() const { return reinterpret_cast<unsigned char *>(words); }
};

/// An allocation's size tells a finding's reader which it was.
int sizeOf(int allocation) { return (leastWords + allocation) * wordBytes; }

enum Operation : std::uint8_t { Mask, Set, Mix, Shift, Choose, Reverse, OperationCount };

/// A kernel that makes each word of `to` from those of `left` and `right`.
struct Step {
  Operation operation;
  Word byteMask;
  int count;

  void run(Word *to, const Word *left, const Word *right) const {
    suite::queue().submit([&, step = *this](sycl::handler &handler) {
      const sycl::local_accessor<Word> local(leastWords, handler);
      handler.parallel_for(sycl::nd_range<1>(leastWords, leastWords), [=](sycl::nd_item<1> item) {
        const int i = static_cast<int>(item.get_local_id(0));
        local[i] = left[i];
        sycl::group_barrier(item.get_group());
        const Word word = local[i], other = right[i];
        const Word results[] = {word & step.byteMask, word | step.byteMask,
                                word ^ other,         word >> 24,
                                i % 3 ? word : other, local[leastWords - 1 - i]};
        if (i < step.count)
          to[i] = results[step.operation];
      });
    });
  }

  unsigned originsOf(int byte, const Origins &left, const Origins &right) const {
    const int word = byte / wordBytes, place = byte % wordBytes;
    const bool masked = byteMask >> 8 * place & 1;
    switch (operation) {
    case Mask:
      return masked ? left[byte] : 0;
    case Set:
      return masked ? 0 : left[byte];
    case Mix:
      return left[byte] | right[byte];
    case Shift:
      return place + 3 < wordBytes ? left[byte + 3] : 0;
    case Choose:
      return word % 3 ? left[byte] : right[byte];
    default:
      return left[(leastWords - 1 - word) * wordBytes + place];
    }
  }
};

template <int Number> struct Probe;

/// Each probe is a kernel of its own, since a place is reported only once.
template <int Number> void branchOn(const unsigned char *byte, int *count) {
  suite::queue().single_task<Probe<Number>>([=] {
    if (*byte == 1)
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*count)++;
  });
  suite::queue().wait();
}

template <int... Numbers> constexpr auto listProbes(std::integer_sequence<int, Numbers...>) {
  return std::array{branchOn<Numbers>...};
}

class History {
public:
  explicit History(std::mt19937_64 &random) : random(random) {
    for (int i = 0; i < 3; ++i)
      all.push_back({sycl::malloc_device<Word>(sizeOf(i) / wordBytes, suite::queue()),
                     Origins(sizeOf(i), 1 << i)});
    for (int i = 0; i < stepsPerHistory; ++i) {
      std::shuffle(all.begin(), all.end(), random);
      below(2) ? runKernel() : runCommand();
      suite::queue().wait();
    }
  }

  ~History() {
    for (const Allocation &allocation : all)
      sycl::free(allocation.words, suite::queue());
  }

  /// Each byte with its origins.
  std::vector<std::pair<const unsigned char *, unsigned>> bytes() const {
    std::vector<std::pair<const unsigned char *, unsigned>> found;
    for (const Allocation &allocation : all)
      for (std::size_t i = 0; i < allocation.origins.size(); ++i)
        found.emplace_back(allocation.bytes() + i, allocation.origins[i]);
    return found;
  }

private:
  int below(int limit) { return static_cast<int>(random() % limit); }

  void runCommand() {
    const int size = 1 + below(sizeOf(0)), to = below(sizeOf(0) - size + 1);
    const int from = below(sizeOf(0) - size + 1), kind = below(4);
    static const std::vector<unsigned char> onHost(sizeOf(0), 1);
    if (kind == 0)
      suite::queue().memset(all[0].bytes() + to, 1, size);
    else
      suite::queue().memcpy(all[0].bytes() + to, kind == 1 ? onHost.data() : all[1].bytes() + from,
                            size);
    for (int i = 0; i < size; ++i)
      all[0].origins[to + i] = kind < 2 ? 0 : all[1].origins[from + i];
  }

  void runKernel() {
    const Step step{static_cast<Operation>(below(OperationCount)),
                    (random() & 0x0101'0101'0101'0101) * 0xff, 1 + below(leastWords)};
    step.run(all[0].words, all[1].words, all[2].words);
    for (int byte = 0; byte < step.count * wordBytes; ++byte)
      all[0].origins[byte] = step.originsOf(byte, all[1].origins, all[2].origins);
  }

  std::mt19937_64 &random;
  std::vector<Allocation> all;
};

void expectFinding(int probe, unsigned origins) {
  std::string sizes;
  for (int i = 0; origins >> i; ++i)
    if (origins >> i & 1)
      sizes += (sizes.empty() ? "" : "|") + std::to_string(sizeOf(i));
  std::printf("CHECK: error: uninitialised\nCHECK-NEXT: Probe<%d>\n", probe);
  std::printf("CHECK: origin: never-written device USM or buffer of {{%s}} bytes\n", sizes.c_str());
}

int main() {
  constexpr auto probes =
      listProbes(std::make_integer_sequence<int, histories * samplesPerHistory>());
  std::mt19937_64 random(suite::seed());
  const suite::Usm<int> count(1);
  int used = 0;
  for (int i = 0; i < histories; ++i) {
    const History history(random);
    auto bytes = history.bytes();
    std::shuffle(bytes.begin(), bytes.end(), random);
    int samples = 0;
    for (const auto &[byte, origins] : bytes)
      if (origins == 0) {
        branchOn<-1>(byte, count.get());
      } else if (samples++ < samplesPerHistory) {
        expectFinding(used, origins);
        probes.at(used++)(byte, count.get());
      }
  }
}
