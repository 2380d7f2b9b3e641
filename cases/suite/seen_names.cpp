#include "cases/suite/seen_names.hpp"

#include "core/hash.hpp"

namespace fftcheck {

bool SeenNames::insert(std::string_view name) {
  const Key key = {hash_text(name, 1), hash_text(name, 2) | 1};
  if (slot_for(current_, key)[1] != 0 || slot_for(previous_, key)[1] != 0) return false;
  if (2 * used_ == current_.size()) make_room();
  slot_for(current_, key) = key;
  ++used_;
  return true;
}

SeenNames::Key& SeenNames::slot_for(Table& table, const Key& key) {
  for (auto i = key[0];; ++i) {
    Key& slot = table[i & (table.size() - 1)];
    if (slot[1] == 0 || slot == key) return slot;
  }
}

void SeenNames::make_room() {
  if (bounded_ && used_ == generation) {
    previous_.swap(current_);
    current_.assign(previous_.size(), Key{});
    used_ = 0;
    return;
  }
  Table larger(2 * current_.size());
  for (const auto& key : current_) {
    if (key[1] != 0) slot_for(larger, key) = key;
  }
  current_.swap(larger);
}

}  // namespace fftcheck
