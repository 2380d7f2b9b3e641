// The recorder's side of LD_AUDIT: the loader shows it each library before anything binds to it.
//
// It points the library's own table of symbols at our stand-ins. The loader's la_symbind would miss
// a program that is built with -fno-plt or takes a function's address, and before glibc 2.35 also
// one that binds at start-up.
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "drivers/record/audit/plans.hpp"

namespace fftcheck::record {
namespace {

// FFT libraries whose calls cannot be seen. The first wins, and MKL also exports FFTW's names.
constexpr std::array unseen_watches = {Watch{"DftiComputeForward", "MKL"},
                                       Watch{"vkfft_version", "VkFFT"},
                                       Watch{"rocfft_execute", "rocFFT"}};

struct Loaded {
  const link_map* map = nullptr;
  Copy* runtime = nullptr;
  Copy copy;
  Word start = 0, bytes = 0;  // of its code, if its calls are watched
};
// The loader holds its lock while it calls us.
std::array<Loaded, 32> loaded;
Shared<std::ptrdiff_t> slots_used;

// The functions that a loaded file exports.
class Exports {
 public:
  explicit Exports(const link_map& map) : base_(map.l_addr) {
    const std::uint32_t *hash = nullptr, *gnu_hash = nullptr;
    for (const auto* tag = map.l_ld; tag != nullptr && tag->d_tag != DT_NULL; ++tag) {
      // The loader adds the base to these only where the section can be written.
      const Word place = tag->d_un.d_ptr + (tag->d_un.d_ptr < base_ ? base_ : 0);
      if (tag->d_tag == DT_SYMTAB) first_ = pointer<ElfW(Sym)>(place);
      if (tag->d_tag == DT_STRTAB) names_ = pointer<char>(place);
      if (tag->d_tag == DT_HASH) hash = pointer<std::uint32_t>(place);
      if (tag->d_tag == DT_GNU_HASH) gnu_hash = pointer<std::uint32_t>(place);
    }
    count_ = hash != nullptr ? hash[1] : gnu_hash != nullptr ? count_by(gnu_hash) : 0;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (auto& symbol : std::span(first_, count_)) {
      if (symbol.st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol.st_info) == STT_FUNC)
        visit(names_ + symbol.st_name, symbol);
    }
  }

  Word address_of(const ElfW(Sym) & symbol) const { return base_ + symbol.st_value; }
  void redirect(ElfW(Sym) & symbol, Word to) const { symbol.st_value = to - base_; }

  std::span<const ElfW(Phdr)> segments() const {
    const auto* file = pointer<ElfW(Ehdr)>(base_);
    return {pointer<ElfW(Phdr)>(base_ + file->e_phoff), file->e_phnum};
  }

  bool allow_writing(bool allow) const {
    const auto start = reinterpret_cast<Word>(first_);
    for (const auto& segment : segments()) {
      if (segment.p_type != PT_LOAD || start - base_ - segment.p_vaddr >= segment.p_memsz) continue;
      const Word page = start - start % static_cast<Word>(::getpagesize());
      const int rights = PROT_READ | (allow || (segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
                         ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
      return ::mprotect(pointer<void>(page), start - page + count_ * sizeof *first_, rights) == 0;
    }
    return false;
  }

 private:
  // This kind of table gives no count, but the chain of its highest bucket ends at the last symbol.
  static std::size_t count_by(const std::uint32_t* gnu_hash) {
    const std::span buckets(gnu_hash + 4 + 2 * gnu_hash[2], gnu_hash[0]);
    std::uint32_t last = buckets.empty() ? 0 : *std::max_element(buckets.begin(), buckets.end());
    if (last < gnu_hash[1]) return 0;
    for (const std::uint32_t* chains = buckets.data() + buckets.size();
         (chains[last - gnu_hash[1]] & 1) == 0;)
      ++last;
    return last + 1;
  }

  Word base_;
  ElfW(Sym) * first_ = nullptr;
  const char* names_ = nullptr;
  std::size_t count_ = 0;
};

// Two processes may add the same library at once, which does no harm. -1 if the list is full.
std::int32_t list_library(const Watch& watch, const link_map& map) {
  std::array<char, PATH_MAX> path{};
  const char* name = map.l_name[0] == '\0' ? "/proc/self/exe" : map.l_name;
  const std::string_view file = ::realpath(name, path.data()) != nullptr ? path.data() : name;
  for (std::int32_t place = 0; place < std::ssize(table->libraries); ++place) {
    const Library& known = table->libraries[place];
    if (known.complete && known.file.view() == file && known.backend.view() == watch.backend)
      return place;
  }
  const std::uint32_t place = table->library_count++;
  if (place >= table->libraries.size()) return -1;
  Library& library = table->libraries[place];
  library.title = watch.title;
  library.backend = watch.backend;
  library.variable = watch.variable;
  library.file = file;
  library.complete = true;
  return static_cast<std::int32_t>(place);
}

const Watch* watch_for(const Exports& exports, std::string_view file) {
  const std::array<std::span<const Watch>, 4> all = {unseen_watches, fftw_watches(),
                                                     cufft_watches(), clfft_watches()};
  const Watch* found = nullptr;
  std::size_t best = all.size();
  exports.for_each([&](std::string_view name, const ElfW(Sym) & /*symbol*/) {
    // Most of a large library's names are C++.
    for (std::size_t group = 0; group < best && !name.starts_with('_'); ++group) {
      for (const Watch& watch : all[group]) {
        if (watch.sign != name || file.find(watch.file_part) == file.npos) continue;
        found = &watch;
        best = group;
        return;
      }
    }
  });
  return found;
}

// False if some of its calls will go unseen.
bool take_over(const Watch& watch, const link_map& map, const Exports& exports) {
  const auto slot = std::find_if(loaded.begin(), loaded.end(),
                                 [](const Loaded& other) { return other.map == nullptr; });
  if (slot == loaded.end() || map.l_addr == 0) return false;
  *slot = {&map};
  slots_used = std::max(slots_used.load(), slot - loaded.begin() + 1);
  exports.for_each([&](std::string_view name, const ElfW(Sym) & symbol) {
    if (const auto need = std::find(watch.needs.begin(), watch.needs.end(), name);
        need != watch.needs.end())
      slot->copy.functions[need - watch.needs.begin()] = exports.address_of(symbol);
  });
  if (watch.runtime != nullptr) {
    // A loader of drivers comes before the drivers, which may export the same names.
    if (watch.runtime->functions[0] == 0) *(slot->runtime = watch.runtime) = slot->copy;
    return true;
  }
  slot->copy.library = list_library(watch, map);
  if (slot->copy.library < 0 || !exports.allow_writing(true)) return false;
  slot->start = map.l_addr;
  for (const auto& segment : exports.segments()) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0)
      slot->bytes = segment.p_vaddr + segment.p_memsz;
  }
  bool whole = true;
  exports.for_each([&](const char* name, ElfW(Sym) & symbol) {
    const std::optional<Hook> hook = watch.hook_for(name);
    if (!hook) return;
    const Word stand_in = stand_in_for({*hook, exports.address_of(symbol), name, &slot->copy});
    if (stand_in != 0) exports.redirect(symbol, stand_in);
    whole &= stand_in != 0;
  });
  exports.allow_writing(false);
  return whole;
}

}  // namespace

// The linker puts these around our own code.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], __etext[];

bool is_inner_call(const void* return_address) {
  const auto place = reinterpret_cast<Word>(return_address);
  if (place >= reinterpret_cast<Word>(__ehdr_start) && place < reinterpret_cast<Word>(__etext))
    return true;
  return std::any_of(loaded.begin(), loaded.begin() + slots_used, [&](const Loaded& each) {
    return each.map != nullptr && place - each.start < each.bytes;
  });
}

}  // namespace fftcheck::record

using namespace fftcheck::record;

extern "C" [[gnu::visibility("default")]] unsigned la_version(unsigned version) {
  attach_to_table();
  return std::min<unsigned>(version, LAV_CURRENT);
}

extern "C" [[gnu::visibility("default")]] unsigned la_objopen(link_map* map, Lmid_t /*space*/,
                                                              uintptr_t* /*cookie*/) {
  if (table == nullptr) return 0;
  const Exports exports(*map);
  const Watch* watch = watch_for(exports, map->l_name);
  if (watch == nullptr) return 0;
  const bool has_calls = watch->hook_for != nullptr || watch->runtime != nullptr;
  // A program's calls to an FFT library inside itself go through no table.
  const bool seen = has_calls && map->l_name[0] != '\0' && take_over(*watch, *map, exports);
  if (!seen && !watch->title.empty()) list_library({watch->sign, watch->title}, *map);
  return 0;
}

// The loader also calls this as the process ends, while other threads may still be at work. So
// nothing that a handler reads is cleared until another library needs the room.
extern "C" [[gnu::visibility("default")]] unsigned la_objclose(uintptr_t* cookie) {
  for (Loaded& each : loaded) {
    if (reinterpret_cast<uintptr_t>(each.map) != *cookie) continue;
    if (each.runtime != nullptr) each.runtime->functions[0] = 0;
    release_stand_ins(each.copy);
    each.map = nullptr;
  }
  return 0;
}
