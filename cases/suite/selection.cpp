#include "cases/suite/selection.hpp"

#include <fmt/core.h>

#include <deque>
#include <functional>
#include <limits>
#include <queue>
#include <set>
#include <utility>

#include "cases/options/name.hpp"
#include "cases/suite/cost.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"

namespace fftcheck {
namespace {

constexpr int max_shards = 100'000;

// How far coverage_first looks ahead.
constexpr std::size_t coverage_prefix = 4096;

// Random draws in a row that a filter may reject, before its first match and after it.
constexpr int draws_before_giving_up = 50'000;
constexpr int draws_before_ending = 1'000'000;

void check_spec(const SelectionSpec& spec) {
  if (spec.seed < 0) throw UsageError("--seed must be at least 0");
  if (spec.count.value_or(1) < 1) throw UsageError("--count must be at least 1");
  if (spec.shard < 1 || spec.shard > spec.shards || spec.shards > max_shards) {
    throw UsageError(
        fmt::format("--shard I/N needs I from 1 to N, and N up to {}, such as 1/4, not {}/{}",
                    max_shards, spec.shard, spec.shards));
  }
}

void add_seed(NamedCase& named, std::int64_t seed) {
  if (seed == 0 || named.c.input.kind == InputKind::file) return;
  const auto reseed = [&](Case& c) {
    const auto sum = static_cast<std::uint64_t>(c.seed) + static_cast<std::uint64_t>(seed);
    c.seed = static_cast<std::int64_t>(sum & std::numeric_limits<std::int64_t>::max());
  };
  reseed(named.c);
  for (Case& other : named.c.second) reseed(other);
  named.name = case_name(named.c);
}

}  // namespace

// Splits a stream of cases into shards of about equal cost.
//
// Each case goes to the shard with the least work so far, the lowest on a tie. So no two shards
// differ by more than the dearest case, and every machine works out the same split alone.
class ShardDealer {
 public:
  explicit ShardDealer(int shards) {
    for (int shard = 1; shard <= shards; ++shard) loads_.emplace(0, shard);
  }

  // The shard of the next case, from 1.
  int deal(const Case& c) {
    const auto [load, shard] = loads_.top();
    loads_.pop();
    loads_.emplace(load + estimated_cost(c), shard);
    return shard;
  }

 private:
  using Load = std::pair<std::uint64_t, int>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads_;
};

struct Selection::Sources {
  explicit Sources(const SelectionSpec& given) : spec(given) {
    check_spec(spec);
    for (auto& filter : spec.filters) filter = lower(trim(filter));
    filters = GlobSet(spec.filters);
    for (const auto& name : spec.cases) named.cases.push_back(parse_case(name));
    if (spec.cases.empty() && spec.suites.empty()) spec.suites = {"smoke"};
    for (const auto& name : spec.suites) {
      if (is_random_suite(name)) {
        random = true;
      } else {
        suites.includes.push_back(load_suite(name, spec.edition));
        suites.provenance.merge(suites.includes.back().provenance);
      }
    }
  }

  SelectionSpec spec;
  GlobSet filters;
  Suite named;
  Suite suites;
  bool random = false;  // comes last, as nothing could follow it
};

// One walk through the selection, each stage drawing on the one below it.
class Selection::Pass {
 public:
  explicit Pass(const Sources& sources)
      : spec_(sources.spec),
        filters_(sources.filters),
        provenance_(sources.suites.provenance),
        named_(sources.named),
        suites_(sources.suites),
        seen_(spec_.bounded_memory),
        dealer_(spec_.shards),
        must_reorder_(spec_.coverage_first) {
    if (sources.random) random_.emplace(spec_.seed);
  }

  std::optional<Selected> next(const SearchStep& step) {
    if (must_reorder_) reorder_prefix(step);
    if (front_.empty()) return next_of_shard(step);
    Selected selected = std::move(front_.front());
    front_.pop_front();
    return selected;
  }

 private:
  void reorder_prefix(const SearchStep& step) {
    must_reorder_ = false;
    while (front_.size() < coverage_prefix) {
      auto selected = next_of_shard(step);
      if (!selected) break;
      front_.push_back(std::move(*selected));
    }
    move_cover_to_front(front_);
  }

  std::optional<Selected> next_of_shard(const SearchStep& step) {
    while (!spec_.count || index_ < static_cast<std::uint64_t>(*spec_.count)) {
      auto named = next_wanted(step);
      if (!named) break;
      const auto index = index_++;
      if (spec_.shards == 1 || dealer_.deal(named->c) == spec_.shard) {
        return Selected{index, std::move(named->c), std::move(named->name), std::move(named->suite),
                        std::move(named->provenance)};
      }
    }
    return std::nullopt;
  }

  // By name, since a case is run where it is first listed, which may be in a suite that says
  // nothing.
  void add_provenance(NamedCase& named) const {
    if (const auto said = provenance_.find(named.name); said != provenance_.end())
      named.provenance = said->second;
  }

  std::optional<NamedCase> next_wanted(const SearchStep& step) {
    while (auto named = named_.next()) {
      add_provenance(*named);
      if (wanted(named->name)) return named;
    }
    while (auto named = suites_.next(step)) {
      add_provenance(*named);
      add_seed(*named, spec_.seed);
      if (wanted(named->name)) return named;
    }
    return random_ ? next_random(step) : std::nullopt;
  }

  std::optional<NamedCase> next_random(const SearchStep& step) {
    const int patience = random_matched_ ? draws_before_ending : draws_before_giving_up;
    for (int draw = 0; draw < patience; ++draw) {
      step();
      NamedCase named(random_->next());
      if (!wanted(named.name)) continue;
      random_matched_ = true;
      return named;
    }
    random_.reset();
    if (random_matched_) return std::nullopt;
    throw UsageError(
        fmt::format("--filter {} matches none of {} random cases; a filter must match the whole "
                    "name, as 'r2c/f32/*' does",
                    in_quotes(join(spec_.filters, " ")), patience));
  }

  bool wanted(const std::string& name) {
    return (spec_.filters.empty() || filters_.matches(name)) && seen_.insert(name);
  }

  const SelectionSpec& spec_;
  const GlobSet& filters_;
  const std::map<std::string, Provenance>& provenance_;
  SuiteCursor named_;
  SuiteCursor suites_;
  std::optional<RandomSuite> random_;
  bool random_matched_ = false;
  SeenNames seen_;
  std::uint64_t index_ = 0;
  ShardDealer dealer_;
  bool must_reorder_;
  std::deque<Selected> front_;
};

Selection::Selection(const SelectionSpec& spec)
    : sources_(std::make_unique<Sources>(spec)), pass_(std::make_unique<Pass>(*sources_)) {}
Selection::Selection(Selection&&) noexcept = default;
Selection& Selection::operator=(Selection&&) noexcept = default;
Selection::~Selection() = default;

std::optional<Selected> Selection::next(const SearchStep& step) { return pass_->next(step); }

void Selection::rewind() { pass_ = std::make_unique<Pass>(*sources_); }

bool Selection::endless() const { return sources_->random && !sources_->spec.count; }

std::string Selection::fingerprint() const {
  const auto& spec = sources_->spec;
  const std::set<std::string> filters(spec.filters.begin(), spec.filters.end());
  return to_hex(
      hash_text(fmt::format("{}\n{}\nrandom {}\nseed {}\ncount {}\n{}", describe(sources_->named),
                            describe(sources_->suites), sources_->random ? random_suite_version : 0,
                            spec.seed, spec.count.value_or(0), join(filters, "\n"))));
}

std::vector<std::string> builtin_suites() { return builtin_suite_names(); }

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
