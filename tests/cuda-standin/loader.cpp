// Loads an object file. With ld and dlopen, each kernel would cost a link and five mappings.
#include <dlfcn.h>
#include <elf.h>
#include <sys/mman.h>

#include "standin.h"

namespace standin {

// Inside this library, so that 32-bit offsets reach `threadIdx` and the like.
alignas(4096) static char code_space[1 << 30];
static size_t code_used;

static char* take_code_space(size_t size, size_t alignment) {
  if (!code_used && mprotect(code_space, sizeof code_space, PROT_READ | PROT_WRITE | PROT_EXEC))
    complain("cannot make memory executable"), abort();
  size_t start = (code_used + alignment - 1) / alignment * alignment;
  if ((code_used = start + size) > sizeof code_space) complain("too many modules"), abort();
  return code_space + start;
}

struct SourcePlace {
  const char* file;
  unsigned line, column;
};

static void report_undefined(const SourcePlace* place, const char* check) {
  fail(ILLEGAL_INSTRUCTION, "undefined behaviour (%s) at line %u, column %u", check, place->line, place->column);
}

// Code that jumps to `target`, after making `second` its second argument if there is one.
static char* trampoline(const void* target, const char* second = nullptr) {
  std::string code;
  if (second) code.append("\x48\xbe").append((const char*)&second, 8);
  code.append("\xff\x25\0\0\0\0", 6).append((const char*)&target, 8);
  return (char*)memcpy(take_code_space(code.size(), 16), code.data(), code.size());
}

// A symbol of this library or of those it links, at an address near the code.
static char* resolve(const std::string& name) {
  static auto& known = *new std::map<std::string, char*>;
  static void* self = [] {
    Dl_info info;
    dladdr(code_space, &info);
    return dlopen(info.dli_fname, RTLD_NOW | RTLD_NOLOAD);
  }();
  auto [entry, fresh] = known.try_emplace(name);
  if (!fresh) return entry->second;
  const std::string handler = "__ubsan_handle_";
  if (name.rfind(handler, 0) == 0)
    return entry->second = trampoline((void*)report_undefined, entry->first.c_str() + handler.size());
  char* found = (char*)dlsym(self, name.c_str());
  return entry->second = !found || name.rfind("standin_", 0) == 0 ? found : trampoline(found);
}

bool load(const std::string& object, Kernel& kernel, std::string& log) {
  const char* file = object.data();
  auto& header = *(const Elf64_Ehdr*)file;
  if (object.size() < sizeof header || header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr) > object.size())
    return log += "no whole object file", false;
  auto* sections = (const Elf64_Shdr*)(file + header.e_shoff);
  std::vector<char*> placed(header.e_shnum), addresses;
  for (size_t i = 0; i < header.e_shnum; i++) {
    auto& section = sections[i];
    if (section.sh_type == SHT_INIT_ARRAY) return log = "a device variable has a dynamic initializer", false;
    if (!(section.sh_flags & SHF_ALLOC)) continue;
    // Data keeps to pages of its own, since a write near code flushes the processor's pipeline.
    bool data = section.sh_type == SHT_NOBITS && section.sh_size;
    placed[i] = take_code_space(section.sh_size + (data ? 4096 : 0), data ? 4096 : std::max(section.sh_addralign, 16ul));
    if (data) kernel.shared.emplace_back(placed[i], section.sh_size);
    else memcpy(placed[i], file + section.sh_offset, section.sh_size);
  }
  for (auto* section = sections; section < sections + header.e_shnum; section++) {
    if (section->sh_type != SHT_SYMTAB) continue;
    auto* symbols = (const Elf64_Sym*)(file + section->sh_offset);
    for (auto* symbol = symbols; symbol < symbols + section->sh_size / sizeof *symbol; symbol++) {
      std::string name = file + sections[section->sh_link].sh_offset + symbol->st_name;
      char* address = nullptr;
      if (symbol->st_shndx != SHN_UNDEF) {
        if (symbol->st_shndx < header.e_shnum) address = placed[symbol->st_shndx] + symbol->st_value;
      } else if (!name.empty() && name != "_GLOBAL_OFFSET_TABLE_" && !(address = resolve(name))) {
        return log = "unresolved symbol " + name, false;
      }
      if (name == "standin_call") kernel.call = (void (*)(void**))address;
      if (name == "standin_sizes") kernel.sizes = (const unsigned*)address;
      addresses.push_back(address);
    }
  }
  for (auto* section = sections; section < sections + header.e_shnum; section++) {
    if (section->sh_type != SHT_RELA || !placed[section->sh_info]) continue;
    auto* entries = (const Elf64_Rela*)(file + section->sh_offset);
    for (auto* entry = entries; entry < entries + section->sh_size / sizeof *entry; entry++) {
      char *place = placed[section->sh_info] + entry->r_offset, *target = addresses[ELF64_R_SYM(entry->r_info)];
      switch (ELF64_R_TYPE(entry->r_info)) {
        case R_X86_64_64: *(char**)place = target + entry->r_addend; break;
        case R_X86_64_GOTPCREL:
        case R_X86_64_GOTPCRELX:
        case R_X86_64_REX_GOTPCRELX: target = (char*)memcpy(take_code_space(8, 8), &target, 8); [[fallthrough]];
        case R_X86_64_PC32:
        case R_X86_64_PLT32: *(int32_t*)place = target + entry->r_addend - place; break;
        default: return log = "relocation of type " + std::to_string(ELF64_R_TYPE(entry->r_info)), false;
      }
    }
  }
  // The symbol is a variable that holds the function.
  kernel.call = *(void (**)(void**))kernel.call;
  return true;
}

}  // namespace standin
