#include "harness/problems.hpp"

#include <algorithm>

#include "cases/input/generator.hpp"
#include "cases/name.hpp"
#include "reference/closed_form.hpp"
#include "reference/input_data.hpp"

namespace fftcheck {
namespace {

// A little more than the scheduler lets one target run ahead of another.
constexpr std::size_t max_cached_problems = 160;

// The name without the parts that change neither the input nor the answer.
std::string problem_name(Case c) {
  c.inplace = c.fastmath = false;
  c.in = c.out = {};
  c.repeat = 1;
  c.options.clear();
  return case_name(c);
}

double problem_bytes(const Case& c) {
  const auto item = 8 * input_layout(c).item_scalars() + 16 * output_layout(c).item_scalars();
  return static_cast<double>(c.batch) * static_cast<double>(item);
}

}  // namespace

bool ProblemCache::can_hold(const Case& c) const {
  return problem_bytes(c) <= static_cast<double>(max_bytes_);
}

SharedProblem ProblemCache::get(const Case& c, const std::function<SharedProblem()>& make) {
  if (!can_hold(c)) return make();
  const auto bytes = static_cast<std::uint64_t>(problem_bytes(c));
  const std::string key = problem_name(c);
  std::unique_lock lock(mutex_);
  const auto found =
      std::find_if(entries_.begin(), entries_.end(), [&](const Entry& e) { return e.key == key; });
  if (found != entries_.end()) {
    const auto problem = found->problem;
    lock.unlock();
    return problem.get();
  }
  std::packaged_task<SharedProblem()> task(make);
  const auto made = task.get_future().share();
  entries_.push_back({key, bytes, made});
  for (bytes_ += bytes; bytes_ > max_bytes_ || entries_.size() > max_cached_problems;
       entries_.pop_front()) {
    bytes_ -= entries_.front().bytes;
  }
  lock.unlock();
  task();
  return made.get();
}

StepData::StepData(const Case& c, const Pieces& pieces, ProblemCache& cache)
    : case_(c), step_(steps(c).front()), pieces_(pieces), cache_(&cache) {}

StepData::StepData(Case step, const Pieces& pieces, std::span<const double> given)
    : step_(std::move(step)), pieces_(pieces), given_(given) {}

void StepData::prepare(int threads) {
  if (whole_ || pieces_.count() > 1 || pieces_.closed_form()) return;
  const auto compute = [&] { return answer(0, threads); };
  whole_ = cache_ != nullptr ? cache_->get(case_, compute) : compute();
}

Array<double> StepData::make(const Piece& piece, int threads) const {
  const Layout layout = input_layout(step_);
  if (!given_.empty()) {
    const auto part = given_.subspan(piece.first(layout) * layout.components(),
                                     piece.count(layout) * layout.components());
    return {part.begin(), part.end()};
  }
  if (!pieces_.closed_form()) return make_input(case_, piece.item, piece.items, threads);
  Array<double> values(2 * piece.elements);
  generate_input(case_, piece.item, piece.element, values);
  return values;
}

SharedProblem StepData::input(std::int64_t index, int threads) const {
  return whole_ ? whole_ : std::make_shared<Problem>(Problem{make(pieces_[index], threads)});
}

SharedProblem StepData::answer(std::int64_t index, int threads) const {
  if (whole_) return whole_;
  const Piece piece = pieces_[index];
  auto problem = std::make_shared<Problem>();
  if (pieces_.closed_form()) {
    problem->expected = closed_form(step_, piece.item, piece.element, piece.elements);
  } else {
    problem->input = make(piece, threads);
    problem->expected = exact_transform(step_, problem->input, threads);
  }
  return problem;
}

}  // namespace fftcheck
