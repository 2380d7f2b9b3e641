// <fftcheck/gtest.hpp>: registers a suite as GoogleTest cases. Link fftcheck::gtest.
//
//   testing::InitGoogleTest(&argc, argv);
//   fftcheck::register_tests("Smoke", {"--suite", "smoke"}, {"--worker", "./my-worker"});
//   return RUN_ALL_TESTS();
//
// Each test has the installed fftcheck judge one case, so the test program links none of it, and
// survives a crash of the library.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <vector>

namespace fftcheck {
namespace gtest_detail {

using Words = std::vector<std::string>;

inline std::string quoted_word(const std::string& word) {
#ifdef _WIN32
  const std::string quote = "\"", escaped = "\"\"";
#else
  const std::string quote = "'", escaped = "'\\''";
#endif
  std::string text = quote;
  for (const char c : word) text += c == quote[0] ? escaped : std::string(1, c);
  return text + quote;
}

inline std::string contents(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

// One call of the program, with a folder for what it writes.
class Call {
 public:
  Call() {
    do {
      folder_ = std::filesystem::temp_directory_path() /
                ("fftcheck-" + std::to_string(std::random_device()()));
    } while (!std::filesystem::create_directory(folder_));
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  // Negative if the program did not exit.
  int exit_code(const std::string& program, const Words& first, const Words& more) const {
    std::string line = quoted_word(program);
    for (const Words* words : {&first, &more}) {
      for (const auto& word : *words) line += " " + quoted_word(word);
    }
    line += " >" + quoted_word(path("out")) + " 2>" + quoted_word(path("err"));
#ifdef _WIN32
    return std::system(('"' + line + '"').c_str());  // cmd.exe strips one pair of quotes
#else
    const int status = std::system(line.c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
#endif
  }

  std::string path(const char* name) const { return (folder_ / name).string(); }
  std::string printed() const { return contents(path("out")) + contents(path("err")); }

  // Those of every report that it wrote.
  std::set<std::string> outcomes() const {
    std::set<std::string> found;
    const std::string field = "\"outcome\":";
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder_)) {
      const std::string text = file.path().extension() == ".json" ? contents(file.path()) : "";
      for (auto at = text.find(field); at != text.npos; at = text.find(field, at + 1)) {
        const auto start = text.find('"', at + field.size()) + 1;
        found.insert(text.substr(start, text.find('"', start) - start));
      }
    }
    return found;
  }

 private:
  std::filesystem::path folder_;
};

struct Judgement {
  enum { passed, failed, declined } verdict;
  std::string words;
};

inline Judgement judge(const std::string& program, const std::string& name, const Words& options) {
  const Call call;
  const int code = call.exit_code(program, {"run", name, "--out", call.path("run")}, options);
  auto outcomes = call.outcomes();
  if (outcomes.empty()) return {Judgement::failed, "nothing was judged\n" + call.printed()};
  outcomes.erase("unsupported");
  outcomes.erase("too-large");
  if (code == 0) outcomes.erase("out-of-contract");
  // A run that judged nothing exits 3. With 1, a baseline expected this case to be judged.
  if (outcomes.empty() && (code == 0 || code == 3)) return {Judgement::declined, call.printed()};
  return {code == 0 ? Judgement::passed : Judgement::failed, call.printed()};
}

class Test : public testing::Test {
 public:
  explicit Test(std::function<Judgement()> body) : body_(std::move(body)) {}

  void TestBody() override {
    const Judgement judgement = body_();
    if (judgement.verdict == Judgement::declined) GTEST_SKIP() << judgement.words;
    if (judgement.verdict == Judgement::failed) FAIL() << judgement.words;
  }

 private:
  std::function<Judgement()> body_;
};

inline void add_test(const std::string& suite, const std::string& name,
                     const std::function<Judgement()>& body) {
  testing::RegisterTest(suite.c_str(), name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                        [body]() -> Test* { return new Test(body); });
}

}  // namespace gtest_detail

// Adds to `suite` one test for each case that `fftcheck list SELECTION...` prints, judged by
// `fftcheck run CASE OPTIONS...`. A case that the library declines is skipped. One more test,
// JudgesSomething, fails if the selection cannot be listed or all of it is declined.
inline void register_tests(const std::string& suite, const std::vector<std::string>& selection,
                           const std::vector<std::string>& options,
                           const std::string& program = FFTCHECK_PROGRAM) {
  using namespace gtest_detail;
  const Call listing;
  Words cases;
  if (listing.exit_code(program, {"list"}, selection) == 0) {
    std::ifstream listed(listing.path("out"));
    for (std::string name; listed >> name;) cases.push_back(name);
  }
  std::set<std::string> taken;
  for (const std::string& name : cases) {
    std::string identifier = name;
    std::replace_if(
        identifier.begin(), identifier.end(), [](unsigned char c) { return !std::isalnum(c); },
        '_');
    while (!taken.insert(identifier).second) identifier += '_';
    add_test(suite, identifier, [=] { return judge(program, name, options); });
  }
  const std::string why = cases.empty() ? "there are no cases\n" + listing.printed()
                                        : "the library declined every case";
  add_test(suite, "JudgesSomething", [=] {
    for (const std::string& name : cases) {
      Judgement judgement = judge(program, name, options);
      if (judgement.verdict != Judgement::declined) return judgement;
    }
    return Judgement{Judgement::failed, why};
  });
}

}  // namespace fftcheck
