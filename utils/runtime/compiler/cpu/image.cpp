// Links the object here, once, so that the engine has only to map it and fill in its imports.
#include "compiler/cpu/stages.h"

#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/Endian.h>

using namespace llvm;
using namespace llvm::object;

namespace emu {
namespace {

constexpr std::uint64_t slotBytes = 8;
/// `jmp *offset(%rip)`, padded to the size of a slot.
constexpr StringLiteral stub = StringLiteral::withInnerNUL("\xff\x25\0\0\0\0\xcc\xcc");
constexpr std::uint64_t stubOffsetAt = 2, stubJumpBytes = 6;

std::string withAddresses(const ELF64LEObjectFile &object,
                          const std::map<SectionRef, std::uint64_t> &starts) {
  std::string bytes = object.getData().str();
  const std::uint64_t headers = object.getELFFile().getHeader().e_shoff;
  for (const auto &[section, start] : starts)
    support::endian::write64le(&bytes[headers + section.getIndex() * sizeof(ELF::Elf64_Shdr) +
                                      offsetof(ELF::Elf64_Shdr, sh_addr)],
                               start);
  return bytes;
}

} // namespace

std::string makeImage(Kernel &kernel, StringRef bytes) {
  const ELF64LEObjectFile object = cantFail(ELF64LEObjectFile::create({bytes, "kernel"}));
  std::vector<std::string> &imports = kernel.code.imports;
  for (const ELFSymbolRef &symbol : object.symbols())
    if (const StringRef name = cantFail(symbol.getName());
        cantFail(symbol.getFlags()) & SymbolRef::SF_Undefined && name != "_GLOBAL_OFFSET_TABLE_")
      imports.push_back(name.str());

  const std::uint64_t stubs = imports.size() * slotBytes;
  std::string image(stubs, '\0');
  for (std::size_t i = 0; i < imports.size(); ++i) {
    image += stub;
    support::endian::write32le(&image[stubs + i * slotBytes + stubOffsetAt],
                               -stubs - stubJumpBytes);
  }
  std::map<SectionRef, std::uint64_t> starts;
  for (const ELFSectionRef section : object.sections())
    if (section.getFlags() & ELF::SHF_ALLOC) {
      image.resize(starts[section] = alignTo(image.size(), section.getAlignment()));
      image += cantFail(section.getContents());
    }
  const auto placeOf = [&](const SymbolRef &symbol) {
    return starts.at(*cantFail(symbol.getSection())) + cantFail(symbol.getValue());
  };

  for (const SectionRef &section : object.sections())
    for (const ELFRelocationRef relocation : section.relocations()) {
      // A debugger relocates the debug information itself.
      const auto start = starts.find(*cantFail(section.getRelocatedSection()));
      if (start == starts.end())
        break;
      const std::uint64_t at = start->second + relocation.getOffset();
      const SymbolRef symbol = *relocation.getSymbol();
      const std::uint64_t slot =
          (find(imports, cantFail(symbol.getName())) - imports.begin()) * slotBytes;
      const std::uint64_t type = relocation.getType();
      std::uint64_t target = slot;
      if (type == ELF::R_X86_64_PC32 || type == ELF::R_X86_64_PLT32)
        target = slot < stubs ? stubs + slot : placeOf(symbol);
      else if (slot >= stubs ||
               (type != ELF::R_X86_64_GOTPCREL && type != ELF::R_X86_64_GOTPCRELX &&
                type != ELF::R_X86_64_REX_GOTPCRELX))
        throw std::runtime_error("the kernel's code has a relocation of type " +
                                 std::to_string(type));
      support::endian::write32le(&image[at], target + cantFail(relocation.getAddend()) - at);
    }
  for (const SymbolRef &symbol : object.symbols())
    if (cantFail(symbol.getName()) == kernel.body->getName())
      kernel.code.entry = placeOf(symbol);
    else if (cantFail(symbol.getName()) == StringRef(lateStopsName))
      kernel.code.lateStops = placeOf(symbol);
  if (kernel.variant.debuggable)
    kernel.code.debugObject = withAddresses(object, starts);
  return image;
}

} // namespace emu
