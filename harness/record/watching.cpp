#include "harness/record/watching.hpp"

#include <fmt/core.h>

#include "core/os/files.hpp"
#include "core/os/foreground.hpp"
#include "core/os/system.hpp"

namespace fftcheck {
namespace {

namespace fs = std::filesystem;
using record::Table;

// The reference, and three arrays as doubles.
constexpr double bytes_to_judge_a_point = 256;

constexpr std::array<const char*, record::skip_count> skip_reasons = {
    "it was captured into a graph", "its stream or queue was still waiting for something else",
    "it is too large to judge in this machine's free memory",
    "its arrays could not be read; they may be smaller than the plan needs",
    "there was no room for a copy; set TMPDIR to a folder with more"};

// With an auditor, the loader sizes the threads' storage before it has seen the program's
// libraries. Its usual reserve is too small for some, such as jemalloc.
constexpr const char* storage_reserve = "glibc.rtld.optional_static_tls=8192";

os::EnvironmentChanges recorder_environment(const fs::path& folder) {
  const std::string recorder = fs::absolute(os::libexec_folder() / "fftcheck-recorder.so").string();
  if (!fs::exists(recorder)) {
    throw UsageError(fmt::format(
        "{} is missing; it is built for Linux on x86-64 and aarch64, so reinstall fftcheck there",
        in_quotes(recorder)));
  }
  if (recorder.find(':') != recorder.npos) {
    throw UsageError(fmt::format("the loader cannot take {}, whose path has a colon; move fftcheck",
                                 in_quotes(recorder)));
  }
  // Of two settings of one tunable the later wins, which is the user's.
  const auto put_first = [](const std::string& variable, const std::string& ours) {
    const std::string theirs = os::get_variable(variable).value_or("");
    if (theirs.find(ours) != theirs.npos) return std::pair(variable, theirs);
    return std::pair(variable, theirs.empty() ? ours : ours + ":" + theirs);
  };
  return {put_first("LD_AUDIT", recorder),
          put_first("GLIBC_TUNABLES", storage_reserve),
          {record::folder_variable, fs::absolute(folder).string()}};
}

class Watcher {
 public:
  Watcher(const RecordSettings& settings, Examiner* examiner)
      : settings_(settings), examiner_(examiner) {
    table_.check = examiner != nullptr;
    table_.every = settings.every;
    // The other half is for the program.
    table_.max_points =
        static_cast<double>(os::available_memory_bytes()) / 2 / bytes_to_judge_a_point;
    table_.judge_pid = os::process_id();
  }

  RecordedRun run() {
    RecordedRun run;
    {
      os::Foreground program(settings_.command, recorder_environment(folder_.path()));
      std::optional<os::ExitStatus> exit;
      for (bool busy = false; !(exit = program.wait(busy ? 0 : 0.05));) {
        busy = examine_samples(false);
        save_if_due();
      }
      run.exit = *exit;
    }
    os::catch_interrupts();
    run.left_running = file_.is_in_use();
    run.recording = read_table();
    if (run.recording.total() > 0) save_suite(run.recording, settings_.suite);
    examine_samples(!run.left_running);
    for (std::size_t reason = 0; examiner_ != nullptr && reason < skip_reasons.size(); ++reason) {
      for (const record::Entry& entry : entries()) {
        if (entry.skipped[reason] > 0)
          examiner_->leave_unjudged(skip_reasons[reason], entry.skipped[reason]);
      }
    }
    return run;
  }

 private:
  // The program can write anywhere in the table, so no number in it is trusted as an index.
  std::span<const record::Entry> entries() const {
    return std::span(table_.entries).first(std::min(table_.entry_count.load(), Table::max_entries));
  }

  UsedLibrary library_at(std::size_t place) const {
    const record::Library& library = table_.libraries[place % table_.libraries.size()];
    return {std::string(library.title.view()), std::string(library.backend.view()),
            std::string(library.variable.view()), std::string(library.file.view())};
  }

  Recording read_table() const {
    Recording recording;
    // Arguments may hold secrets, and a suite is made to be shared.
    recording.description = fmt::format("The transforms that {} executed",
                                        fs::path(settings_.command[0]).filename().string());
    recording.processes = table_.processes;
    recording.lost = table_.lost;
    const auto lanes = std::span(table_.lanes)
                           .first(std::min<std::size_t>(table_.lane_count, table_.lanes.size()));
    for (const record::Entry& entry : entries()) {
      std::uint64_t count = entry.executions;
      if (count == 0) continue;
      if (const std::uint32_t cell = entry.cell % record::lane_cells; cell != 0) {
        for (const record::Lane& lane : lanes) count += lane[cell];
      }
      RecordedCall& call = recording.add(entry.call, library_at(entry.call.library), count);
      call.failures += entry.failures;
      if (entry.failures > 0) call.status = entry.status;
    }
    std::set<std::string> listed;
    for (std::size_t place = 0; place < table_.libraries.size(); ++place) {
      const UsedLibrary library = library_at(place);
      if (table_.libraries[place].complete && library.backend.empty() &&
          listed.insert(library.title).second)
        recording.unseen.push_back(library);
    }
    return recording;
  }

  // So that a job which is killed whole, as at the end of its time, still leaves its suite.
  void save_if_due() {
    const double interval = saved_entries_ != table_.entry_count ? 1 : 30;
    if (table_.entry_count == 0 || since_saved_.seconds() < interval + 100 * seconds_to_save_)
      return;
    saved_entries_ = table_.entry_count;
    const Stopwatch saving;
    try {
      if (!fs::exists(settings_.suite) || fs::is_regular_file(settings_.suite))
        save_suite(read_table(), settings_.suite);
    } catch (const std::runtime_error&) {
      // The program goes on. If the trouble lasts, the last save reports it.
    }
    seconds_to_save_ = saving.seconds();
    since_saved_ = {};
  }

  // Returns whether there were any.
  bool examine_samples(bool also_unfinished) {
    if (examiner_ == nullptr) return false;
    std::map<std::int64_t, fs::path> waiting;
    std::error_code removed;
    for (const auto& file : fs::directory_iterator(folder_.path(), removed)) {
      const std::string suffix = file.path().extension().string();
      if (suffix == record::finished_suffix ||
          (also_unfinished && suffix == record::running_suffix))
        waiting[parse_integer(file.path().stem().string()).value_or(0)] = file.path();
    }
    for (const auto& [number, file] : waiting) {
      os::throw_if_interrupted();
      examine_one(file);
      fs::remove(file, removed);
    }
    return !waiting.empty();
  }

  // No trouble of ours may end the watch, or the program would wait for us.
  void examine_one(const fs::path& file) {
    std::uint64_t charged = 0;
    try {
      const record::SampleHeader header = read_sample_header(file);
      charged = header.charged_bytes;
      const record::Call& call = table_.entries[header.entry % Table::max_entries].call;
      examiner_->examine(file, {header, call, library_at(call.library),
                                file.extension() == record::finished_suffix});
    } catch (const Interrupted&) {
      throw;
    } catch (const std::exception& error) {
      examiner_->leave_unjudged(fmt::format("fftcheck failed: {}", error.what()), 1);
    }
    table_.waiting_bytes -= charged;
  }

  const RecordSettings& settings_;
  Examiner* examiner_;
  os::TemporaryFolder folder_;
  os::SharedFile file_{folder_.path() / record::table_file, sizeof(Table)};
  Table& table_ = *static_cast<Table*>(file_.data());
  std::uint32_t saved_entries_ = 0;
  Stopwatch since_saved_;
  double seconds_to_save_ = 0;
};

}  // namespace

RecordedRun record_program(const RecordSettings& settings, Examiner* examiner) {
  return Watcher(settings, examiner).run();
}

}  // namespace fftcheck
