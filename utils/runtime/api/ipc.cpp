// IPC handles, through which processes share device USM and event pools.
#include "api/entry.h"
#include "api/external_memory.h"
#include "api/memory.h"
#include "checks/transfers.h"

namespace emu {
namespace {

/// What an IPC handle holds.
struct IpcTicket {
  SharedFile::Ticket file;
  std::uint64_t offset = 0, size = 0; ///< In the file.
  bool isPool = false;
};
static_assert(sizeof(IpcTicket) <= ZE_MAX_IPC_HANDLE_SIZE);

template <typename Handle> void issue(const IpcTicket &ticket, Handle *handle) {
  required(handle) = {};
  std::memcpy(handle->data, &ticket, sizeof ticket);
  runtime().scheduler.expectOtherProcesses();
}

template <typename Handle>
std::pair<IpcTicket, std::shared_ptr<SharedFile>> redeem(const Handle &handle) {
  IpcTicket ticket;
  std::memcpy(&ticket, handle.data, sizeof ticket);
  auto file = SharedFile::open(ticket.file);
  if (!file || ticket.isPool != std::is_same_v<Handle, ze_ipc_event_pool_handle_t> ||
      ticket.offset > file->size || ticket.size > file->size - ticket.offset)
    refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT,
           {FindingKind::HandleLifetime,
            "the IPC handle is none of this kind, or what it stood for is gone"});
  runtime().scheduler.expectOtherProcesses();
  return {ticket, std::move(file)};
}

MemoryObject exportable(const Context &context, const void *pointer) {
  const auto address = reinterpret_cast<std::uint64_t>(pointer);
  const std::optional<MemoryObject> object = findMemoryObject(address);
  if (object && object->holds(address) && object->kind != MemoryKind::Device &&
      object->kind != MemoryKind::Shared)
    refuse(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
           {FindingKind::Unsupported,
            std::string("IPC handles of ") + describe(object->kind) + " are not emulated"});
  requireValid(object && object->holds(address) && object->kind == MemoryKind::Device &&
                   !object->freed && object->context == context.id,
               "the pointer is not live device USM of this context");
  return *object;
}

void MemGetIpcHandle(ze_context_handle_t context, const void *pointer, ze_ipc_mem_handle_t *out) {
  const MemoryObject object = exportable(*get<Context>(context), pointer);
  issue({fileBehind(object)->ticket(), object.begin % hostPageBytes, object.size}, out);
}

void MemOpenIpcHandle(ze_context_handle_t contextHandle, ze_device_handle_t deviceHandle,
                      ze_ipc_mem_handle_t handle, ze_ipc_memory_flags_t flags, void **out) {
  const auto device = get<Device>(deviceHandle);
  const auto context = getContextOf(contextHandle, *device);
  checkAtMost("flags", flags, 0x3);
  required(out) = nullptr;
  const auto [ticket, file] = redeem(handle);
  void *pointer =
      allocateMemory({.size = ticket.size, .context = context->id, .device = device.get()},
                     hostPageBytes, ticket.offset);
  const MemoryObject object = findMemoryObject(reinterpret_cast<std::uint64_t>(pointer)).value();
  putInFile(object, file);
  runtime().openedMemory.insert(object.id);
  *out = pointer;
}

void MemCloseIpcHandle(ze_context_handle_t context, const void *pointer) {
  const MemoryObject object = checkFree(*get<Context>(context), pointer);
  requireValid(runtime().openedMemory.erase(object.id) > 0,
               "the pointer did not come from zeMemOpenIpcHandle");
  freeMemory(object);
}

void EventPoolGetIpcHandle(ze_event_pool_handle_t handle, ze_ipc_event_pool_handle_t *out) {
  const auto pool = get<EventPool>(handle);
  if (pool->traits.counterBased || pool->traits.timestamps)
    refuse(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
           {FindingKind::Unsupported,
            "IPC handles of counter-based events, or of timestamps, are not emulated"});
  requireValid(pool->states != nullptr, "the pool was not created with ZE_EVENT_POOL_FLAG_IPC",
               ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT);
  issue({.file = pool->states->ticket(), .size = pool->capacity, .isPool = true}, out);
}

void EventPoolOpenIpcHandle(ze_context_handle_t context, ze_ipc_event_pool_handle_t handle,
                            ze_event_pool_handle_t *out) {
  const auto [ticket, file] = redeem(handle);
  EventPool &pool = create<EventPool>(out, get<Context>(context));
  pool.traits.hostVisible = pool.opened = true;
  pool.capacity = ticket.size;
  pool.states = file;
}

void EventPoolCloseIpcHandle(ze_event_pool_handle_t pool) {
  requireValid(get<EventPool>(pool)->opened, "the pool did not come from zeEventPoolOpenIpcHandle");
  destroy<EventPool>(pool);
}

/// A handle holds nothing of its own, and lasts as long as what it stands for.
template <typename Handle> void putIpcHandle(ze_context_handle_t context, Handle) {
  get<Context>(context);
}

} // namespace

void addIpcCalls(Dispatch &table) {
  table.Mem.pfnGetIpcHandle = EMU_ENTRY(MemGetIpcHandle);
  table.Mem.pfnPutIpcHandle = entry<putIpcHandle<ze_ipc_mem_handle_t>>("zeMemPutIpcHandle");
  table.Mem.pfnOpenIpcHandle = EMU_ENTRY(MemOpenIpcHandle);
  table.Mem.pfnCloseIpcHandle = EMU_ENTRY(MemCloseIpcHandle);
  table.EventPool.pfnGetIpcHandle = EMU_ENTRY(EventPoolGetIpcHandle);
  table.EventPool.pfnPutIpcHandle =
      entry<putIpcHandle<ze_ipc_event_pool_handle_t>>("zeEventPoolPutIpcHandle");
  table.EventPool.pfnOpenIpcHandle = EMU_ENTRY(EventPoolOpenIpcHandle);
  table.EventPool.pfnCloseIpcHandle = EMU_ENTRY(EventPoolCloseIpcHandle);
}

} // namespace emu
