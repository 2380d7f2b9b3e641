// Reading a report's file, however a tool has laid it out.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/os/files.hpp"
#include "core/text.hpp"
#include "reports/store/report.hpp"
#include "reports/store/result_json.hpp"

namespace fftcheck {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 6> header_members = {"format",      "version", "key",
                                                            "environment", "run",     "summary"};

// Only our writer ends a file so, and it spares reading the results to see that they are whole.
bool ends_as_written(const fs::path& file) {
  auto in = os::open_to_read(file);
  std::string tail(4, ' ');
  in.seekg(-4, std::ios::end).read(tail.data(), 4);
  return tail == "\n]}\n";
}

using MemberTexts = std::map<std::string, std::string, std::less<>>;

// Fills `members` as far as it gets.
void scan_header(const fs::path& file, MemberTexts& members) {
  const auto keep = [&](const JsonValue& member) {
    if (std::count(header_members.begin(), header_members.end(), member.name()) > 0)
      members[std::string(member.name())] = member.json();
  };
  const auto read_on = [&] {
    return members.size() < header_members.size() || !ends_as_written(file);
  };
  stream_members(file, {keep, "results", read_on, [](const JsonValue& /*result*/) {}});
}

ReportHeader parse_header(MemberTexts& members) {
  for (const auto name : header_members) {
    if (!members.contains(name)) throw MalformedError(fmt::format("'{}' is missing", name));
  }
  ReportHeader header{read_key(members["key"]), read_environment(members["environment"]),
                      read_run(members["run"])};
  JsonParser parser;
  const JsonValue summary = parser.parse(members["summary"]);
  for (std::size_t i = 0; i < summary.members(); ++i) {
    const auto outcome = from_name<Outcome>(summary.member(i).name());
    if (outcome && summary.member(i).count() > 0)
      header.summary[*outcome] = summary.member(i).count();
  }
  return header;
}

[[noreturn]] void throw_damaged_report(const fs::path& file, std::string_view why) {
  throw UsageError(
      fmt::format("cannot read the report {}: {}; copy it again, or repeat its run with --resume "
                  "to write it anew",
                  in_quotes(file.string()), why));
}

}  // namespace

std::optional<SavedReport> open_report_file(const fs::path& file) {
  MemberTexts members;
  std::string damage;
  try {
    scan_header(file, members);
  } catch (const CutOffError& error) {
    // It may be a report that lost even its "format".
    if (!members.contains("format")) {
      throw UsageError(fmt::format("{} is empty or cut off; copy it again, or remove it",
                                   in_quotes(file.string())));
    }
    damage = error.what();
  } catch (const MalformedError& error) {
    damage = error.what();
  }
  const auto format = members.find("format");
  if (format == members.end() || format->second != "\"fftcheck-report\"") return std::nullopt;
  if (const auto version = members.find("version"); version != members.end()) {
    const auto number = parse_integer(version->second).value_or(0);
    if (number < 1) throw_damaged_report(file, "'version' should be a whole number from 1");
    check_version(file, number, report_version);
  }
  if (!damage.empty()) throw_damaged_report(file, damage);
  try {
    return SavedReport{file, parse_header(members)};
  } catch (const MalformedError& error) {
    throw_damaged_report(file, error.what());
  }
}

void SavedReport::for_each_result(const std::function<void(Result&&)>& visit) const {
  std::map<Outcome, std::uint64_t> counts;
  std::uint64_t position = 0;
  const auto read = [&](const JsonValue& json) {
    Result result = read_result(json);
    ++counts[result.outcome];
    ++position;
    visit(std::move(result));
  };
  try {
    stream_members(file,
                   {[](const JsonValue& /*header*/) {}, "results", [] { return true; }, read});
  } catch (const MalformedError& error) {
    throw_damaged_report(file,
                         fmt::format("after {}, {}", count_of(position, "result"), error.what()));
  }
  for (const auto outcome : all_values<Outcome>()) {
    const auto claimed = header.summary.contains(outcome) ? header.summary.at(outcome) : 0;
    if (claimed == counts[outcome]) continue;
    throw_damaged_report(file, fmt::format("its summary counts {} '{}', but its results hold {}",
                                           claimed, name_of(outcome), counts[outcome]));
  }
}

}  // namespace fftcheck
