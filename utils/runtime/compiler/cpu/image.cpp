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
      const std::uint64_t at =
          starts.at(*cantFail(section.getRelocatedSection())) + relocation.getOffset();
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
  return image;
}

} // namespace emu
