#include "selector/compare/comparison.h"

#include "selector/compare/family.h"
#include "selector/compare/judge.h"
#include "selector/compare/server.h"
#include "selector/compare/shrink.h"
#include "selector/explain.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <memory>

namespace selector {
namespace {

/// The program on one machine.
struct Subject {
  std::size_t number;
  Command command;
  int timeoutSeconds;
  Machine machine;
  /// One for each job.
  std::vector<std::unique_ptr<Server>> servers = {};

  std::optional<Mismatch> check(const std::string &text, unsigned job = 0) const {
    return judge(text, machine, servers.empty() ? askAfresh(text) : servers[job]->ask(text));
  }
  Answer askAfresh(const std::string &text) const { return ask(command, text, timeoutSeconds); }
};

struct Trial {
  const Subject *subject;
  std::string text;
  std::optional<Mismatch> mismatch;
};

std::vector<Subject> subjectsOf(const Comparison &comparison) {
  std::vector<Subject> subjects;
  for (Command command :
       comparison.launchers.empty() ? std::vector<Command>(1) : comparison.launchers) {
    command.insert(command.end(), comparison.program.begin(), comparison.program.end());
    const Answer answer = ask(command, std::nullopt, comparison.timeoutSeconds);
    if (answer.kind != Answer::Kind::Lists)
      throw std::runtime_error("'" + comparison.program[0] + "' fails even without a selector");
    subjects.push_back(
        {subjects.size() + 1, command, comparison.timeoutSeconds, readMachine(answer.listing)});
    if (subjects.back().machine.empty())
      throw std::runtime_error("'" + comparison.program[0] + "' lists no device");
    const std::string libraries =
        comparison.afresh ? "" : librariesOf(command, comparison.timeoutSeconds);
    for (unsigned job = 0; job < comparison.jobs && !comparison.afresh; ++job)
      subjects.back().servers.push_back(
          std::make_unique<Server>(command, libraries, comparison.timeoutSeconds));
  }
  return subjects;
}

std::map<std::string, std::vector<Trial>> plan(const std::vector<Subject> &subjects, Batch whole) {
  std::map<std::string, std::vector<Trial>> families;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    const std::size_t share = (whole.count + i) / subjects.size();
    for (std::string &text :
         generate({whole.seed + i, share, whole.rootsOnly}, subjects[i].machine)) {
      auto &family = families[familyOf(text)];
      family.push_back({&subjects[i], std::move(text), {}});
    }
  }
  return families;
}

void checkAll(std::vector<Trial> &trials, unsigned jobs) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&](unsigned job) {
    for (std::size_t i; (i = next++) < trials.size();)
      trials[i].mismatch = trials[i].subject->check(trials[i].text, job);
  };
  std::vector<std::future<void>> helpers;
  for (unsigned i = 1; i < jobs; ++i)
    helpers.push_back(std::async(std::launch::async, work, i));
  work(0);
  for (auto &helper : helpers)
    helper.get();
}

/// Staying in the family keeps a new defect from shrinking into a known one.
Trial shrunk(Trial trial) {
  const std::string family = familyOf(trial.text), kind = trial.mismatch->kind;
  trial.text = shrink(trial.text, [&](const std::string &text) {
    const auto mismatch = familyOf(text) == family ? trial.subject->check(text) : std::nullopt;
    const bool same = mismatch && mismatch->kind == kind;
    if (same)
      trial.mismatch = mismatch;
    return same;
  });
  return trial;
}

/// Forking must change no answer.
void checkAfresh(suite::Case &c, const Trial &trial) {
  const Subject &subject = *trial.subject;
  const auto mismatch = judge(trial.text, subject.machine, subject.askAfresh(trial.text));
  c.equal("the mismatch of '" + printable(trial.text) + "' in a new process",
          mismatch ? mismatch->kind : "", trial.mismatch ? trial.mismatch->kind : "");
}

std::string described(const Trial &trial) {
  return "on machine " + std::to_string(trial.subject->number) + ", '" + printable(trial.text) +
         "' " + trial.mismatch->detail;
}

void report(suite::Case &c, const std::vector<Trial> &trials) {
  std::map<std::string, std::vector<const Trial *>> byKind;
  for (const Trial &trial : trials)
    if (trial.mismatch)
      byKind[trial.mismatch->kind].push_back(&trial);
  checkAfresh(c, trials.front());
  // Each kind is a failure of its own, so that a known issue covers one and no other.
  for (const auto &[kind, wrong] : byKind) {
    const Trial trial =
        shrunk(**std::ranges::min_element(wrong, {}, [](auto *each) { return each->text.size(); }));
    checkAfresh(c, trial);
    c.fail("mismatch (" + kind + ") on " + std::to_string(wrong.size()) + " of " +
           std::to_string(trials.size()) + " strings: " + described(trial));
  }
}

} // namespace

void compare(const Comparison &comparison, suite::Cases &cases) {
  const std::vector<Subject> subjects = subjectsOf(comparison);
  for (auto &[family, trials] : plan(subjects, comparison.batch))
    cases.run(family, [&](suite::Case &c) {
      checkAll(trials, comparison.jobs);
      for (const Trial &trial : trials)
        if (comparison.verbose && trial.mismatch)
          std::printf("  %s: %s\n", trial.mismatch->kind.c_str(), described(trial).c_str());
      report(c, trials);
    });
}

} // namespace selector
