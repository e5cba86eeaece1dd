// Judges a launch: for each cell, some order of its active lanes must explain the values that they
// returned and the value that is left. What a masked lane returns is unspecified.
#pragma once

#include "plan.hpp"

#include <set>

struct Access {
  std::size_t thread;
  int lane;
  Word before, after;
};

/// Whether the accesses form one chain from `first` to `last`: Euler's two conditions for a trail.
inline bool formChain(const std::vector<Access> &accesses, Word first, Word last) {
  std::multiset<Word> read{last}, written{first};
  for (const Access &access : accesses) {
    read.insert(access.before);
    written.insert(access.after);
  }
  std::set<Word> reached{first};
  for (std::size_t size = 0; size != reached.size();) {
    size = reached.size();
    for (const Access &access : accesses)
      if (reached.count(access.before))
        reached.insert(access.after);
  }
  return read == written && reached == std::set<Word>(read.begin(), read.end());
}

/// `cells` and `threads` are those of the plan, after the launch.
inline void verify(suite::Case &c, const Plan &plan, const std::vector<Word> &cells,
                   const Lanes *threads) {
  const Variant &variant = plan.variant;
  const auto expect = [&](const char *what, std::size_t thread, int lane, Word got, Word wanted) {
    if (got != wanted)
      c.equal(what + (" lane " + std::to_string(lane)) + " (" + plan.patterns[thread] + ")",
              suite::Bits{got}, suite::Bits{wanted});
  };

  const bool returnsOld = variant.isAtomic() || variant.op() == atomic_op::load;
  std::vector<std::vector<Access>> accesses(cells.size());
  for (std::size_t thread = 0; thread < plan.threads.size(); ++thread)
    for (int lane = 0; lane < variant.width; ++lane) {
      const Lanes &in = plan.threads[thread];
      const std::size_t cell = plan.cellOf(thread, lane);
      const Word returned = threads[thread].returned[lane];
      if (in.active[lane]) {
        const Word before = returnsOld ? returned : plan.cells[cell];
        const Word after = updated(variant, before, in.operand[lane], in.expected[lane]);
        accesses[cell].push_back({thread, lane, before, after});
      } else if (variant.api == Api::PassThrough) {
        expect("passed through masked", thread, lane, returned, in.operand[lane]);
      } else {
        expect("cleared by the kernel in masked", thread, lane, returned, 0);
      }
    }

  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    const std::vector<Access> &here = accesses[cell];
    if (here.size() == 1) {
      expect("returned by", here[0].thread, here[0].lane, here[0].before, plan.cells[cell]);
      expect("left by", here[0].thread, here[0].lane, cells[cell], here[0].after);
    } else if (!here.empty()) {
      c.check("explained by any order of " + std::to_string(here.size()) + " lanes (" +
                  plan.patterns[here[0].thread] + "): " + suite::show(suite::Bits{cells[cell]}) +
                  " after " + suite::show(suite::Bits{plan.cells[cell]}),
              formChain(here, plan.cells[cell], cells[cell]));
    }
  }

  std::size_t changed = 0;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (!accesses[cell].empty() || cells[cell] == plan.cells[cell])
      continue;
    ++changed;
    const std::size_t thread = cell / cellsPerThread;
    std::string where = "gap at index " + std::to_string(cell);
    for (int lane = 0; lane < variant.width; ++lane)
      if (plan.cellOf(thread, lane) == cell)
        where = "masked lane " + std::to_string(lane);
    c.equal("sentinel of " + where + " (" + plan.patterns[thread] + ")", suite::Bits{cells[cell]},
            suite::Bits{plan.cells[cell]});
  }
  c.equal("sentinels changed", changed, 0);
}
