#include "reports/store/failure_cause.hpp"

#include <algorithm>
#include <vector>

#include "core/text.hpp"

namespace fftcheck {
namespace {

// A worker's message is cut off a little after this, at a place that moves with what precedes it.
constexpr std::size_t longest_cause = 800;
// Windows and Vulkan have statuses of eight hexadecimal digits, and an address has more.
constexpr std::size_t longest_hex_status = 8;
constexpr std::size_t longest_decimal_status = 10;

constexpr std::string_view word_breaks = " \t\n\"'`()[]{}<>,;:=";

struct Word {
  std::string_view before, text;  // `before` is the punctuation since the last word
};

std::vector<Word> words_in(std::string_view text) {
  std::vector<Word> words;
  while (!text.empty()) {
    const auto start = std::min(text.find_first_not_of(word_breaks), text.size());
    const auto end = std::min(text.find_first_of(word_breaks, start), text.size());
    words.push_back({text.substr(0, start), text.substr(start, end - start)});
    text.remove_prefix(end);
  }
  return words;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool consists_of(std::string_view word, std::string_view characters) {
  return !word.empty() && word.find_first_not_of(characters) == word.npos;
}

bool is_measure_unit(std::string_view word) {
  return is_one_of(word, {"b", "byte", "bytes", "kb", "mb", "gb", "kib", "mib", "gib", "tib", "ns",
                          "us", "ms", "s", "seconds"});
}

// In lower case, and without the full stop that ends a sentence.
std::string bare_word(const std::vector<Word>& words, std::size_t i) {
  if (i >= words.size()) return "";
  const std::string_view text = words[i].text;
  return lower(text.substr(0, text.find_last_not_of('.') + 1));
}

// A number is taken for a status unless something says otherwise, since to mistake a status would
// excuse another failure.
bool is_volatile_number(const std::vector<Word>& words, std::size_t i, std::string_view word) {
  const auto number = word.substr(0, word.find_first_not_of("0123456789."));
  if (number.empty()) return false;
  if (i > 0 && is_one_of(bare_word(words, i - 1), {"pid", "tid", "process", "thread", "at",
                                                   "address", "size", "offset", "line"}))
    return true;
  if (number.size() < word.size()) return is_measure_unit(word.substr(number.size()));
  return is_measure_unit(bare_word(words, i + 1)) || word.size() > longest_decimal_status ||
         word.find('.') != word.npos;
}

bool is_volatile(const std::vector<Word>& words, std::size_t i) {
  const std::string word = bare_word(words, i);
  if (word.find_first_of("/\\*") != word.npos || word.starts_with("tmp")) return true;
  const auto digits = std::string_view(word).substr(word.starts_with("0x") ? 2 : 0);
  if (digits.size() > longest_hex_status && consists_of(digits, "0123456789abcdef") &&
      !consists_of(word, "0123456789"))
    return true;
  if (i > 0 && is_measure_unit(word) && consists_of(words[i - 1].text, "0123456789.")) return true;
  return is_volatile_number(words, i, word);
}

}  // namespace

std::string_view cause_in(std::string_view message) {
  using namespace addition;
  for (const auto start :
       {earlier_findings, did_not_recur, other_rerun, not_rerun, scratch, while_timed, unkillable})
    message = message.substr(0, message.find(start));
  return message;
}

std::string cause_of(const Result& failure) {
  const bool telling = failure.outcome == Outcome::error ||
                       (failure.outcome == Outcome::crash && failure.signal.empty());
  if (!telling) return "";
  const std::string text = printable(cause_in(failure.message));
  const auto words = words_in(text);
  std::string cause;
  for (std::size_t i = 0; i < words.size(); ++i) {
    cause += words[i].before;
    if (words[i].text.data() > text.data() + std::min(text.size(), longest_cause))
      return cause + "**";
    cause += is_volatile(words, i) ? "*" : words[i].text;
  }
  return cause;
}

bool has_cause(std::string_view message, std::string_view cause) {
  const std::string text = printable(cause_in(message));
  const auto words = words_in(text), wanted = words_in(cause);
  const auto fits = [](const Word& word, const Word& to) {
    return word.before == to.before && (to.text == "*" || word.text == to.text);
  };
  const auto [word, to] =
      std::mismatch(words.begin(), words.end(), wanted.begin(), wanted.end(), fits);
  return to == wanted.end() ? word == words.end() : to->text == "**";
}

}  // namespace fftcheck
