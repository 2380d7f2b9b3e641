// What the index says: how many faults there are, whose each one is, and what to do next.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "harness/triage/triage.hpp"
#include "harness/workers/privacy.hpp"
#include "reports/catalogue/catalogue.hpp"
#include "reports/render/html/page_writer.hpp"
#include "reports/render/wording.hpp"

namespace fftcheck::triage {
namespace {

constexpr std::size_t names_shown = 6, most_heaps_shown = 100, longest_text = 3000;
constexpr const char* cases_file = "cases.txt";
constexpr const char* rest_file = "left.txt";

struct Entry {
  const TargetTriage* target;
  const Fault* fault;

  // The one that tells most; null if there is none.
  const Bundle* bundle() const {
    const auto worth = [](const Bundle& b) { return std::pair(!b.folder.empty(), b.is_explained); };
    return fault->bundles.empty() ? nullptr : &*std::ranges::max_element(fault->bundles, {}, worth);
  }
  bool has_folder() const { return bundle() != nullptr && !bundle()->folder.empty(); }
  const KnownBug* bug() const { return known_bugs().find(fault->smallest.known_bug); }
  const TargetKey& key() const {
    return target->here.target ? target->here.target->device.key : target->header.key;
  }
};

std::vector<Entry> entries_of(const State& state) {
  std::vector<Entry> entries;
  for (const TargetTriage& target : state.targets) {
    for (const Fault& fault : target.sorting->faults()) entries.push_back({&target, &fault});
  }
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
    return std::tuple(!entry.fault->is_new(), entry.bug() != nullptr,
                      -std::ssize(entry.fault->members));
  });
  return entries;
}

std::vector<std::string> names_of(const std::vector<const Failure*>& failures) {
  std::vector<std::string> names;
  names.reserve(failures.size());
  for (const Failure* failure : failures) names.push_back(one_line(failure->result.name));
  return names;
}

Span file_link(const std::string& folder, const std::string& name) {
  return {"./" + (folder.empty() ? "" : folder + "/") + name, Span::Style::link};
}

std::string owner_of(Suspect suspect, const TargetKey& key) {
  switch (suspect) {
    case Suspect::input: return "the caller's input";
    case Suspect::ulp_limit: return "nobody: only --max-ulp fails it";
    case Suspect::fftcheck: return "fftcheck itself";
    case Suspect::driver: return fmt::format("the driver, {} {}", key.driver_family, key.driver);
    case Suspect::driver_or_kernels: return "undecided: the driver, or the library's code for it";
    case Suspect::library:
      return is_framework(key.backend) ? "the library under " + key.library
                                       : "the library, " + key.library;
    case Suspect::framework: return "the framework, " + key.library;
    default: return "not established";
  }
}

std::string whose(const Entry& entry) {
  if (entry.bug() != nullptr)
    return fmt::format("{} (known bug {})", entry.bug()->subject, entry.bug()->id);
  const Blame blame = entry.bundle() != nullptr ? entry.bundle()->blame : Blame{};
  return (blame.only_leans ? "probably " : "") + owner_of(blame.suspect, entry.key());
}

class Index {
 public:
  explicit Index(const State& state) : state_(state), entries_(entries_of(state)) {
    for (const TargetTriage& target : state.targets) unsorted_ += target.sorting->unsorted().size();
  }

  std::vector<Document> documents() const {
    std::vector<Document> all = {opening()};
    for (std::size_t i = 0; i < entries_.size(); ++i) all.push_back(section(i));
    for (const TargetTriage& target : state_.targets) {
      if (!target.sorting->unsorted().empty()) all.push_back(rest_of(target));
    }
    for (Document& document : all) {
      for (Block& block : document.blocks) {
        for (Span& span : block.spans) {
          if (span.style == Span::Style::words) span.text = without_personal_paths(span.text);
          if (span.text.size() > longest_text) span.text = shortened(span.text, longest_text);
        }
      }
    }
    return all;
  }

 private:
  std::string headline() const {
    if (state_.is_empty_handed()) return "TRIAGE: nothing to sort, but the run did not pass";
    if (state_.targets.empty()) return "TRIAGE: the run has no failures";
    std::uint64_t sorted = 0, fresh = 0;
    for (const Entry& entry : entries_) {
      sorted += entry.fault->members.size();
      fresh += entry.fault->is_new() ? 1 : 0;
    }
    std::vector<std::string> parts;
    if (sorted > 0) {
      parts.push_back(
          fmt::format("{} in {}", count_of(entries_.size(), "fault"), count_of(sorted, "failure")));
    }
    if (fresh < entries_.size()) parts.push_back(fmt::format("{} new", count_of(fresh, "fault")));
    if (unsorted_ > 0) parts.push_back(count_of(unsorted_, "failure") + " not sorted");
    return "TRIAGE: " + join(parts, "; ");
  }

  // The numbers of the faults that this one may be.
  std::vector<std::string> lookalikes(std::size_t i) const {
    std::vector<std::string> numbers;
    const Entry& own = entries_[i];
    for (std::size_t j = 0; j < entries_.size(); ++j) {
      const Entry& other = entries_[j];
      const bool may_be = own.target == other.target
                              ? own.target->sorting->may_be_one(*own.fault, *other.fault)
                              : own.fault->smallest.name == other.fault->smallest.name;
      if (i != j && may_be) numbers.push_back(std::to_string(j + 1));
    }
    return numbers;
  }

  Document opening() const {
    Document document;
    const Tone without_failures = state_.is_empty_handed() ? Tone::doubtful : Tone::good;
    document.title(headline(), state_.targets.empty() ? without_failures : Tone::bad);
    constexpr std::array<const char*, 4> endings = {
        "Triage had not ended when this was written.", "",
        "The budget was spent before the work was done; give a larger --budget.",
        "Triage was interrupted before the work was done."};
    if (state_.ending != Ending::complete)
      document.line(0, endings.at(static_cast<std::size_t>(state_.ending)));
    for (const TargetTriage& target : state_.targets) {
      document.line(0,
                    fmt::format("{}: {}", label(target.header.key), versions(target.header.key)));
      for (const auto& words : {target.here.why_not, target.here.other_build, target.here.note,
                                target.why_not_compared}) {
        if (!words.empty()) document.line(1, words);
      }
    }
    for (const std::string& gap : state_.gaps)
      document.line(0, fmt::format("The run may have missed faults: {}.", gap));
    if (state_.lost_coverage > 0) {
      document.line(0, fmt::format("The run is red for {} no longer checked; 'fftcheck "
                                   "report' lists them.",
                                   count_of(state_.lost_coverage, "case")));
    }
    std::vector<std::string> doubtful;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      if (!lookalikes(i).empty()) doubtful.push_back(std::to_string(i + 1));
    }
    if (!doubtful.empty()) {
      document.line(0, fmt::format("There may be fewer faults: {} each resemble another, but the "
                                   "evidence is too thin to merge them.",
                                   in_prose(doubtful)));
    }
    if (entries_.empty()) return document;
    document.row({{"Fault"}, {"Smallest case"}, {"How it fails"}, {"Failures"}, {"Whose"}});
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      const Fault& fault = *entries_[i].fault;
      document.row({{fmt::format("{}{}", i + 1, fault.is_new() ? "" : " (old)")},
                    code_span(fault.smallest.name),
                    {symptom_of(fault.smallest)},
                    {std::to_string(fault.members.size())},
                    {whose(entries_[i])}});
    }
    return document;
  }

  std::string repro_command(const TargetTriage& target, const std::string& name) const {
    const TargetKey& key = target.header.key;
    return fmt::format(
        "fftcheck repro {} --from {} --backend {} --device {} --out bug.zip",
        shell_quote(one_line(name)), shell_quote(one_line(state_.run.string())),
        shell_quote(one_line(key.backend)),
        shell_quote(
            one_line(key.model + (key.instance > 0 ? fmt::format("#{}", key.instance) : ""))));
  }

  std::vector<Span> next_step(const Entry& entry) const {
    const Bundle* bundle = entry.bundle();
    const KnownBug* bug = entry.bug();
    if (bug != nullptr && !bug->fixed_in.empty())
      return {{fmt::format("Next: upgrade to {}.", bug->fixed_in)}};
    if (bug != nullptr && !bug->link.empty())
      return {
          {"Next: add to the public report, and accept the failures with 'fftcheck baseline'."}};
    if (!entry.has_folder() || (bug == nullptr && !bundle->is_explained)) {
      return {{"Next: finish it with "},
              code_span(repro_command(*entry.target, entry.fault->smallest.name))};
    }
    const Suspect suspect = bug != nullptr ? Suspect::library : bundle->blame.suspect;
    if (suspect == Suspect::input) return {{"Next: give the library Hermitian input."}};
    if (suspect == Suspect::ulp_limit) return {{"Next: raise --max-ulp, or accept the failures."}};
    if (suspect == Suspect::unknown || suspect == Suspect::driver_or_kernels) {
      return {
          {"Next: try other versions of the driver or the library, to tell whose it is: "},
          code_span(repro_command(*entry.target, entry.fault->smallest.name) + " --versions FILE")};
    }
    return {{fmt::format(
        "Next: {}file ISSUE.md with the maintainers of {}.",
        bundle->has_program ? "check that the bundle's program shows the fault, and then " : "",
        bug != nullptr ? bug->subject : owner_of(suspect, entry.key()))}};
  }

  static void add_bundle(const Bundle& bundle, Document& document) {
    if (bundle.folder.empty()) return document.line(0, "No bundle: " + bundle.why_none + ".");
    const char* remark = !bundle.is_explained   ? ", which there was no time to explain"
                         : bundle.was_cut_short ? ", with only the experiments there was time for"
                                                : "";
    document.item(0, {{"Bundle: "}, file_link(bundle.folder, "ISSUE.md"), {remark}});
    if (!bundle.blame.sentence.empty()) document.line(1, bundle.blame.sentence);
    if (!bundle.first_bad_version.empty())
      document.line(1, "First bad version: " + bundle.first_bad_version);
    if (bundle.has_kernel_program)
      document.line(1, "It has a program that launches the kernels with no FFT library.");
  }

  Document section(std::size_t i) const {
    const Entry& entry = entries_[i];
    const Fault& fault = *entry.fault;
    Document document;
    document.heading(fmt::format("Fault {}", i + 1));
    document.item(0,
                  {code_span(fault.smallest.name),
                   {fmt::format(": {}, with {}", symptom_of(fault.smallest), label(entry.key()))}});
    for (auto& line : detail_lines(fault.smallest)) document.line(1, std::move(line));
    if (fault.unfinished) document.line(1, "There was no time to shrink it to the end.");
    document.line(0, fmt::format("Whose: {}.", whose(entry)));
    if (!fault.is_new()) document.line(0, "It is old: the baseline or the earlier run had it.");
    if (entry.bug() != nullptr) repro::add_known_bug(*entry.bug(), document);
    if (const auto others = lookalikes(i); !others.empty()) {
      document.line(0, fmt::format("It may be the same as fault {}, but no experiment showed that.",
                                   join(others, " or ")));
    }
    add_names(document, 0, count_of(fault.members.size(), "failure") + ": ",
              names_of(fault.members), fault.members.size(), names_shown);
    if (entry.has_folder())
      document.item(1, {{"As a suite: "}, file_link(entry.bundle()->folder, cases_file)});
    for (const Bundle& bundle : fault.bundles) add_bundle(bundle, document);
    document.item(0, next_step(entry));
    return document;
  }

  Document rest_of(const TargetTriage& target) const {
    std::map<std::tuple<bool, std::size_t, std::string>, std::vector<const Failure*>> heaps;
    for (const Failure* failure : target.sorting->unsorted())
      heaps[{!failure->is_new, failure->heap, failure->why_unsorted}].push_back(failure);
    Document document;
    document.heading(state_.targets.size() > 1 ? "Not sorted: " + label(target.header.key)
                                               : "Not sorted");
    document.item(0, {{"These failures are listed by their looks alone, so one line may hold "
                       "several faults, and one fault may fill several lines. As a suite: "},
                      file_link("", rest_file)});
    std::size_t shown = 0;
    for (const auto& [ignored, members] : heaps) {
      if (shown++ == most_heaps_shown) {
        document.line(0, fmt::format("and {} more lines", heaps.size() - most_heaps_shown));
        break;
      }
      const Failure& first = *members.front();
      const std::string& why = first.why_unsorted;
      add_names(document, 0,
                fmt::format("{}{}, in {}: ", first.is_new ? "" : "old: ", symptom_of(first.result),
                            count_of(members.size(), "case")),
                names_of(members), members.size(), 3);
      if (const KnownBug* bug = known_bugs().find(first.result.known_bug))
        document.line(1, fmt::format("Known bug {}: {}", bug->id, bug->title));
      if (!why.empty()) document.line(1, fmt::format("Not sorted, since {}.", why));
      if (first.result.flaky && !first.result.preceded_by.empty()) {
        document.item(1, {{"Next: "},
                          code_span(command_for("explain", target.header, first.result.name) +
                                    " --from " + shell_quote(one_line(state_.run.string())))});
      }
    }
    return document;
  }

  const State& state_;
  std::vector<Entry> entries_;
  std::uint64_t unsorted_ = 0;
};

std::string page_of(const std::vector<Document>& documents) {
  std::string html, json;
  const HtmlSink sink = [&](std::string_view text) { html += text; };
  const std::string& headline = documents.front().blocks.front().spans.front().text;
  PageWriter page(sink, headline);
  JsonWriter out(json);
  out.open('{').key("page").text("triage").key("headline").text(headline);
  out.key("documents").open('[');
  for (const Document& document : documents) {
    out.open('[');
    for (const auto& [type, spans, depth, tone] : document.blocks) {
      out.open('{').key("row").flag(type == Block::Type::row).key("depth").count(depth);
      out.key("spans").open('[');
      for (const auto& [text, style] : spans) {
        out.open('{').key("text").text(text).key("code").flag(style == Span::Style::code);
        out.key("link").flag(style == Span::Style::link).close('}');
      }
      out.close(']').close('}');
    }
    out.close(']');
  }
  out.close(']').close('}');
  page.finish(json);
  return html;
}

}  // namespace

std::vector<Document> index_of(const State& state) { return Index(state).documents(); }

void write_index(const State& state, const std::filesystem::path& out) {
  const auto write_list = [](const std::filesystem::path& file, const auto& names) {
    std::error_code ignored;
    if (names.empty()) std::filesystem::remove(file, ignored);
    if (!names.empty()) os::write_file(file, join(names, "\n") + "\n");
  };
  std::set<std::string> rest;
  for (const Entry& entry : entries_of(state)) {
    const auto names = names_of(entry.fault->members);
    if (!entry.has_folder()) rest.insert(names.begin(), names.end());
    for (const Bundle& bundle : entry.fault->bundles) {
      if (!bundle.folder.empty()) write_list(out / bundle.folder / cases_file, names);
    }
  }
  for (const TargetTriage& target : state.targets) {
    for (auto& name : names_of(target.sorting->unsorted())) rest.insert(std::move(name));
  }
  write_list(out / rest_file, rest);

  const std::vector<Document> documents = index_of(state);
  std::string markdown;
  for (const Document& document : documents) markdown += render_markdown(document);
  os::write_file(out / "README.md", markdown);
  os::write_file(out / "index.html", page_of(documents));
}

}  // namespace fftcheck::triage
