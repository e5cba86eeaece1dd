#include "compiler/debug/source_names.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace emu {
namespace {

/// LLVM's passes add to a name only after a dot.
constexpr StringLiteral sourceNameMark = "source:";

std::string pathOf(const DIScope &scope) {
  SmallString<128> path = scope.getFilename();
  if (sys::path::is_relative(path))
    sys::path::append(path = scope.getDirectory(), scope.getFilename());
  sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return std::string(path);
}

} // namespace

bool isLibraryCode(const DILocation &location) {
  // The function that unpacks a kernel's arguments is artificial, and has the line of the lambda.
  return isLibrarySource(pathOf(*location.getScope())) ||
         location.getScope()->getSubprogram()->getName().starts_with("_ZTS");
}

SourceFrames framesOf(const DILocation *location) {
  SourceFrames frames;
  for (; location; location = location->getInlinedAt())
    if (location->getLine() != 0)
      frames.push_back({location->getSubprogramLinkageName().str(), pathOf(*location->getScope()),
                        location->getLine(), location->getColumn(), isLibraryCode(*location)});
  return frames;
}

std::string sourceLineOf(const SourceFrames &frames) {
  if (frames.empty())
    return "";
  const auto own = find_if(frames, [](const auto &frame) { return !isLibrarySource(frame.file); });
  const SourceFrame &frame = own == frames.end() ? frames.front() : *own;
  return frame.file + ":" + std::to_string(frame.line);
}

void nameVariables(Function &function) {
  for (Instruction &instruction : instructions(function))
    for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
      if (record.isDbgDeclare() && record.getAddress() && !isLibraryCode(*record.getDebugLoc()))
        if (auto *variable = dyn_cast<AllocaInst>(record.getAddress()->stripPointerCasts()))
          variable->setName(sourceNameMark + record.getVariable()->getName() + ".");
}

void copySourceName(const Value &from, Value &to) {
  if (from.getName().starts_with(sourceNameMark))
    to.setName(from.getName());
}

std::string sourceNameOf(const Value &variable) {
  if (StringRef name = variable.getName(); name.consume_front(sourceNameMark))
    return name.split('.').first.str();
  const auto *global = dyn_cast<llvm::GlobalVariable>(&variable);
  if (!global)
    return "";
  SmallVector<DIGlobalVariableExpression *> descriptions;
  global->getDebugInfo(descriptions);
  if (!descriptions.empty())
    return descriptions.front()->getVariable()->getName().str();
  const bool isNamedBySource = !global->hasLocalLinkage() || global->getName().starts_with("_Z");
  return isNamedBySource ? demangle(global->getName()) : "";
}

} // namespace emu
