// Each line of rocFFT's bench log is the command that would time one plan. Lengths and strides are
// listed slowest first, and types are the numbers of rocFFT's enumerations.
#include <fmt/core.h>

#include <map>
#include <sstream>

#include "core/os/files.hpp"
#include "core/text.hpp"
#include "drivers/record/call_cases.hpp"

namespace fftcheck::record {
namespace {

constexpr std::size_t max_log_bytes = std::size_t{256} << 20;
constexpr std::int64_t complex_planar = 1, hermitian_planar = 4;

class BenchCommand {
 public:
  explicit BenchCommand(const std::string& arguments) {
    std::istringstream words(arguments);
    std::vector<std::string>* values = nullptr;
    for (std::string word; words >> word;) {
      if (word.starts_with('-') && !parse_integer(word)) {
        if (flags_.contains(word)) throw UsageError(in_quotes(word) + " is given twice");
        values = &flags_[word];
      } else if (values != nullptr) {
        values->push_back(word);
      }
    }
  }

  Call call() {
    Call made;
    const Shape lengths = numbers("--length"), in = numbers("--istride"),
                out = numbers("--ostride");
    if (lengths.size() > 3 || in.size() != lengths.size() || out.size() != lengths.size())
      throw UsageError("it needs up to three lengths, and as many strides on each side");
    for (std::size_t axis = 0; axis < lengths.size(); ++axis)
      made.axes.add({lengths[axis], in[axis], out[axis]});
    made.batch.add({number("-b"), number("--idist"), number("--odist")});
    const std::int64_t type = number("-t");
    if (type > 3) throw UsageError("-t must be from 0 to 3");
    made.kind = std::array{"c2c", "c2c", "r2c", "c2r"}[type];
    made.backward = type == 1;
    made.inplace = flags_.erase("-o") == 0;
    made.precision = precision();
    read_side(made, "--itype", "--ioffset", made.planar_in, made.in_offset);
    read_side(made, "--otype", "--ooffset", made.planar_out, made.out_offset);
    if (!flags_.empty())
      (made.limit = "it has a flag that is not known: ") += flags_.begin()->first;
    return made;
  }

 private:
  std::vector<std::string> take(const std::string& flag) {
    auto found = flags_.extract(flag);
    if (!found || found.mapped().empty()) throw UsageError(flag + " and its value are missing");
    return found.mapped();
  }

  Shape numbers(const std::string& flag) {
    Shape values;
    for (const std::string& word : take(flag)) {
      const auto value = parse_integer(word);
      if (!value || *value < 0 || *value > max_elements)
        throw UsageError(fmt::format("{} needs whole numbers, not {}", flag, in_quotes(word)));
      values.push_back(*value);
    }
    return values;
  }

  std::int64_t number(const std::string& flag) { return numbers(flag).front(); }

  std::string precision() {
    // Older versions have only this flag.
    if (!flags_.contains("--precision")) return flags_.erase("--double") > 0 ? "f64" : "f32";
    const std::string word = take("--precision").front();
    return word == "half" ? "f16" : word == "single" ? "f32" : word == "double" ? "f64" : word;
  }

  void read_side(Call& made, const std::string& type_flag, const std::string& offset_flag,
                 bool& planar, std::int64_t& offset) {
    const std::int64_t type = number(type_flag);
    planar = type == complex_planar || type == hermitian_planar;
    const Shape offsets = numbers(offset_flag);
    offset = offsets.front();
    if (planar && offsets.back() != offset) made.limit = "its two planes have different offsets";
  }

  std::map<std::string, std::vector<std::string>> flags_;
};

}  // namespace

std::vector<Call> read_rocfft_log(const std::filesystem::path& file) {
  const std::string text = lower(os::read_file(file, max_log_bytes));
  std::vector<Call> calls;
  std::size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    // A launcher may have put a rank or a time before it.
    const auto start = std::min(line.find("rocfft-bench "), line.find("rocfft-rider "));
    if (start == line.npos) continue;
    try {
      calls.push_back(BenchCommand(std::string(line.substr(start))).call());
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}, line {}: {}; mend the line or remove it",
                                   one_line(file.string()), number, error.what()));
    }
  }
  return calls;
}

}  // namespace fftcheck::record
