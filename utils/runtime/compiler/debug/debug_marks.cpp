#include "compiler/debug/debugging.h"
#include "compiler/debug/source_names.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace emu {
namespace {

/// How many times the expression reads memory, if that is all that it does.
std::optional<unsigned> indirectionsOf(const DbgVariableRecord &record) {
  if (record.hasArgList() || !record.getValue())
    return std::nullopt;
  ArrayRef<std::uint64_t> steps = record.getExpression()->getElements();
  // DPC++ says in this way that the variable is in the generic address space.
  if (steps.size() >= 4 && steps[0] == dwarf::DW_OP_constu && steps[2] == dwarf::DW_OP_swap &&
      steps[3] == dwarf::DW_OP_xderef)
    steps = steps.drop_front(4);
  if (count(steps, dwarf::DW_OP_deref) != std::ssize(steps))
    return std::nullopt;
  return steps.size() + record.isDbgDeclare();
}

/// All that is ever written to the variable, unless its address is taken.
std::optional<SmallVector<StoreInst *>> storesTo(AllocaInst &variable) {
  SmallVector<StoreInst *> stores;
  SmallVector<Value *> pointers{&variable};
  while (!pointers.empty())
    for (Use &use : pointers.pop_back_val()->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      if (isa<AddrSpaceCastInst, BitCastInst>(user))
        pointers.push_back(user);
      else if (auto *store = dyn_cast<StoreInst>(user);
               store && use.getOperandNo() == StoreInst::getPointerOperandIndex() &&
               store->getValueOperand()->getType() == variable.getAllocatedType())
        stores.push_back(store);
      else if (!isa<LoadInst>(user) && !user->isLifetimeStartOrEnd())
        return std::nullopt;
    }
  return stores;
}

/// Optimised code has no lambda object left, so its captures stand in for the members.
void markCapture(Kernel &kernel, DbgVariableRecord &record) {
  const DILocalVariable &parameter = *record.getVariable();
  StringRef name = parameter.getName();
  if (!name.consume_front(capturePrefix) || indirectionsOf(record) != 0U ||
      !isa<llvm::Argument>(record.getValue()))
    return;
  Emitter emit(kernel, record.getMarker()->MarkedInstr);
  emit.SetCurrentDebugLocation({});
  emitVariableMark(emit, debug_mark::value, record.getValue(),
                   DIBuilder(kernel.module)
                       .createGlobalVariableExpression(nullptr, name, "", parameter.getFile(), 0,
                                                       parameter.getType(), /*IsLocalToUnit=*/true)
                       ->getVariable());
}

/// The user's variables stay in memory, where a debugger can change them. Pointers are only copied
/// there, so that the checks can still trace them. Of the libraries' variables, which the lowering
/// may need as constants, only numbers are shown.
void markVariable(Kernel &kernel, DbgVariableRecord &record) {
  const bool isLibrary = isLibraryCode(*record.getDebugLoc());
  const auto mark = [&](Instruction *position, StringRef form, Value *operand) {
    if (isLibrary && operand->getType()->isPointerTy() && !isa<ConstantPointerNull>(operand))
      return;
    Emitter emit(kernel, position);
    emit.SetCurrentDebugLocation(record.getDebugLoc());
    emitVariableMark(emit, form, operand, record.getVariable());
  };
  Instruction *position = record.getMarker()->MarkedInstr;
  const std::optional<unsigned> indirections = indirectionsOf(record);
  Value *operand = indirections ? record.getValue() : nullptr;
  auto *slot = operand && record.isDbgDeclare() ? dyn_cast<AllocaInst>(operand->stripPointerCasts())
                                                : nullptr;
  const auto stores = slot ? storesTo(*slot) : std::nullopt;
  if (stores && indirections <= 2U && (isLibrary || slot->getAllocatedType()->isPointerTy())) {
    for (StoreInst *store : *stores)
      mark(store->getNextNode(), indirections == 1U ? debug_mark::value : debug_mark::address,
           store->getValueOperand());
  } else if (slot && indirections == 1U) {
    mark(&*slot->getFunction()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca(), debug_mark::address,
         slot);
  } else if (operand && !isa<UndefValue, ConstantPointerNull>(operand) && indirections <= 1U) {
    mark(position, indirections == 0U ? debug_mark::value : debug_mark::address, operand);
  } else {
    mark(position, debug_mark::address,
         ConstantPointerNull::get(PointerType::get(position->getContext(), 0)));
  }
}

void markWorkItem(Emitter &emit) {
  DIBuilder builder(emit.kernel.module);
  DIType *number = builder.createBasicType("unsigned long", 64, dwarf::DW_ATE_unsigned);
  const auto structOf = [&](ArrayRef<std::pair<StringRef, DIType *>> members) {
    SmallVector<Metadata *> fields;
    std::uint64_t bits = 0;
    for (const auto &[name, type] : members) {
      fields.push_back(builder.createMemberType(nullptr, name, nullptr, 0, type->getSizeInBits(), 0,
                                                bits, DINode::FlagZero, type));
      bits += type->getSizeInBits();
    }
    return builder.createStructType(nullptr, "", nullptr, 0, bits, 0, DINode::FlagZero, nullptr,
                                    builder.getOrCreateArray(fields));
  };
  DIType *triple = structOf({{"x", number}, {"y", number}, {"z", number}});

  SmallVector<std::pair<StringRef, DIType *>> members;
  SmallVector<Value *> values;
  const auto addTriple = [&](StringRef name, function_ref<Expr(unsigned)> inDimension) {
    members.emplace_back(name, triple);
    for (unsigned d = 0; d < 3; ++d)
      values.push_back(inDimension(d));
  };
  const auto id = [&](Primitive primitive) {
    return [&emit, primitive](unsigned d) {
      return emit.primitive(primitive, emit.getInt64Ty(), {emit.int32(d)});
    };
  };
  const auto field = [&](std::size_t offset) {
    return [&emit, offset](unsigned d) { return emit.header(offset, d); };
  };
  const auto local = id(Primitive::LocalId), group = id(Primitive::GroupId);
  const auto size = field(offsetof(LaunchHeader, groupSize));
  const auto offset = field(offsetof(LaunchHeader, globalOffset));
  addTriple("global_id", [&](unsigned d) { return group(d) * size(d) + local(d) + offset(d); });
  addTriple("local_id", local);
  addTriple("group_id", group);
  addTriple("local_range", size);
  addTriple("group_range", field(offsetof(LaunchHeader, groupCount)));
  members.append({{"sub_group_id", number}, {"sub_group_local_id", number}});
  values.append({emit.subGroupId(), emit.subGroupLocalId()});

  emitVariableMark(emit, debug_mark::value,
                   emit.fromElements(FixedVectorType::get(emit.getInt64Ty(), values.size()),
                                     [&](int i) { return values[i]; }),
                   builder
                       .createGlobalVariableExpression(nullptr, "__work_item", "", nullptr, 0,
                                                       structOf(members), /*IsLocalToUnit=*/true)
                       ->getVariable());
}

bool isOpaque(const Type *type) {
  return type->isTargetExtTy() || any_of(type->subtypes(), isOpaque);
}

/// A recursive call marks the same variables, so the caller marks its own again afterwards.
void markAgainAfterCalls(Kernel &kernel) {
  MapVector<std::pair<MDNode *, DILocation *>, SmallVector<CallInst *>> byVariable;
  for (CallInst *mark : callsOf(*kernel.body, Primitive::Debug))
    if (mark->arg_size() > 0 && mark->getDebugLoc())
      byVariable[{mark->getMetadata(debugVariableKind), mark->getDebugLoc().getInlinedAt()}]
          .push_back(mark);
  const auto routineOf = [](const CallInst *call) {
    return call->getDebugLoc() ? call->getDebugLoc()->getInlinedAtScope()->getSubprogram()
                               : nullptr;
  };
  const DominatorTree dominators(*kernel.body);
  for (CallInst *call : callsOf(*kernel.body, Primitive::Call))
    for (const auto &[variable, marks] : byVariable) {
      CallInst *first = marks.front();
      if (routineOf(first) != routineOf(call) || isLibraryCode(*first->getDebugLoc()))
        continue;
      Emitter emit(kernel, call->getNextNode());
      emit.SetCurrentDebugLocation(first->getDebugLoc());
      if (marks.size() == 1 && dominators.dominates(first, call))
        emit.Insert(first->clone());
      else
        emitVariableMark(emit, debug_mark::address, Constant::getNullValue(emit.getPtrTy()),
                         cast<DIVariable>(variable.first));
    }
}

} // namespace

void emitVariableMark(Emitter &emit, StringRef form, Value *operand, DIVariable *variable) {
  emitPrimitive(emit, Primitive::Debug, emit.getVoidTy(), {operand}, form)
      ->setMetadata(debugVariableKind, variable);
}

void markForDebugger(Kernel &kernel, Function &function) {
  if (!kernel.variant.debuggable)
    return;
  SmallVector<DbgVariableRecord *> records;
  for (Instruction &instruction : instructions(function))
    for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
      records.push_back(&record);
  markLines(kernel, function);
  for (DbgVariableRecord *record : records) {
    markCapture(kernel, *record);
    markVariable(kernel, *record);
  }
}

void markKernelForDebugger(Kernel &kernel) {
  if (!kernel.variant.debuggable)
    return;
  // Matrices and images have no bytes to show, and must not be held in memory.
  for (CallInst *mark : callsOf(*kernel.body, Primitive::Debug))
    if (mark->arg_size() > 0) {
      const Value *operand = getUnderlyingObject(mark->getArgOperand(0));
      const auto *variable = dyn_cast<AllocaInst>(operand);
      if (isOpaque(variable ? variable->getAllocatedType() : operand->getType()))
        mark->eraseFromParent();
    }
  markAgainAfterCalls(kernel);
  Emitter emit(kernel, &*kernel.body->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  emit.SetCurrentDebugLocation({});
  markWorkItem(emit);
  for (llvm::GlobalVariable &variable : kernel.module.globals()) {
    SmallVector<DIGlobalVariableExpression *> descriptions;
    variable.getDebugInfo(descriptions);
    variable.removeDeadConstantUsers();
    if (!descriptions.empty() && !variable.use_empty() && !variable.isDeclaration())
      emitVariableMark(emit, debug_mark::address, &variable, descriptions.front()->getVariable());
  }
}

} // namespace emu
