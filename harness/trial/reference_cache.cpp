#include "harness/trial/reference_cache.hpp"

#include <algorithm>
#include <utility>

#include "cases/call.hpp"
#include "cases/input/generator.hpp"
#include "cases/options/name.hpp"
#include "cases/options/table.hpp"
#include "cases/zeros.hpp"

namespace fftcheck {
namespace {

// A little more than the scheduler lets one target run ahead of another.
constexpr std::size_t max_entries = 160;

// The name without the parts that change neither the input nor the answer.
std::string cache_key(Case c) {
  // Strides of 0 decide which elements are equal.
  if (!c.array.empty() && input_layout(c).is_broadcast()) return case_name(c);
  for (const Option& option : case_options()) {
    if (!option.changes_answer) option.field.reset(c);
  }
  return case_name(c);
}

double entry_bytes(const Case& c) {
  const auto item = 8 * input_layout(c).item_scalars() + 16 * output_layout(c).item_scalars();
  return static_cast<double>(batch_count(c)) * static_cast<double>(item);
}

}  // namespace

bool ReferenceCache::can_hold(const Case& c) const {
  return entry_bytes(c) <= static_cast<double>(max_bytes_);
}

SharedReference ReferenceCache::get(const Case& c, const Engine& engine,
                                    const std::function<SharedReference()>& make) {
  if (!can_hold(c)) return make();
  const auto bytes = static_cast<std::uint64_t>(entry_bytes(c));
  const std::string key = cache_key(c).append(engine.info.name);
  std::unique_lock lock(mutex_);
  const auto found =
      std::find_if(entries_.begin(), entries_.end(), [&](const Entry& e) { return e.key == key; });
  if (found != entries_.end()) {
    const auto reference = found->reference;
    lock.unlock();
    return reference.get();
  }
  std::packaged_task<SharedReference()> task(make);
  const auto made = task.get_future().share();
  entries_.push_back({key, bytes, made});
  for (bytes_ += bytes; bytes_ > max_bytes_ || entries_.size() > max_entries;
       entries_.pop_front()) {
    bytes_ -= entries_.front().bytes;
  }
  lock.unlock();
  task();
  return made.get();
}

StepData::StepData(const Case& c, int step, const CaseSplit& pieces, const References& references,
                   std::span<const double> given)
    : case_(c), step_(c, step), pieces_(pieces), references_(references), given_(given) {
  if (references.screen && c.precision != Precision::f64 && !pieces.closed_form() &&
      screening_engine() != nullptr)
    engine_ = screening_engine();
}

std::string_view StepData::reference_name() const {
  return pieces_.closed_form() ? "closed-form" : engine_->info.name;
}

void StepData::prepare(int threads) {
  if (whole_ || pieces_.count() > 1 || pieces_.closed_form()) return;
  const auto compute = [&] { return answer(0, threads); };
  whole_ = given_.empty() ? references_.cache->get(case_, *engine_, compute) : compute();
}

bool StepData::sharpen(int threads) {
  if (std::exchange(engine_, &reference_engine()) == &reference_engine()) return false;
  whole_.reset();
  prepare(threads);
  return true;
}

Array<double> StepData::make(const Piece& piece, int threads) const {
  const Layout& layout = step_.source;
  Array<double> values;
  if (!given_.empty()) {
    const auto part = given_.subspan(piece.first(layout) * layout.components(),
                                     piece.count(layout) * layout.components());
    values.assign(part.begin(), part.end());
  } else if (pieces_.closed_form()) {
    values.resize(2 * piece.elements);
    generate_input(case_, piece.item, piece.element, values);
  } else {
    values = make_input(case_, piece.item, piece.items, threads);
  }
  blank<double>(step_.source_zeros(), layout, values);
  return values;
}

SharedReference StepData::input(std::int64_t index, int threads) const {
  return whole_ ? whole_
                : std::make_shared<ReferenceData>(ReferenceData{make(pieces_[index], threads)});
}

SharedReference StepData::answer(std::int64_t index, int threads) const {
  if (whole_) return whole_;
  const Piece piece = pieces_[index];
  auto reference = std::make_shared<ReferenceData>();
  if (pieces_.closed_form()) {
    reference->expected = closed_form(step_, piece.item, piece.element, piece.elements);
  } else {
    reference->input = make(piece, threads);
    reference->expected =
        references_.helpers
            ? references_.helpers->transform(*engine_, case_, step_, reference->input, threads)
            : exact_transform(*engine_, step_, reference->input, threads);
  }
  return reference;
}

}  // namespace fftcheck
