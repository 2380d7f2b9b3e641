// The frame of a page, and the blocks of data in it. Foreign text travels only inside the blocks,
// deflated and in base64, so no byte of it can be taken for markup.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "reports/json/writer.hpp"
#include "reports/render/formats.hpp"

namespace fftcheck {

class PageWriter {
 public:
  // `headline` is fftcheck's own wording. It also shows where scripts do not run.
  PageWriter(const HtmlSink& write, std::string_view headline);

  // Returns the number by which page/data.js loads it.
  std::uint64_t add_block(std::string_view json);

  // `main` is the block that the page starts from.
  void finish(std::string_view main);

 private:
  void write_block(std::string_view id, std::string_view json);

  const HtmlSink& write_;
  std::uint64_t blocks_ = 0;
};

void write_outcome_counts(JsonWriter& out, const std::map<Outcome, std::uint64_t>& counts);
void write_fact_changes(JsonWriter& out, const std::vector<FactChange>& changes);

// The files of page/, which Embed.cmake compiles into the program.
//
// page.html with its styles and scripts in place, on either side of the data.
std::string_view page_head();
std::string_view page_tail();

std::array<std::uint8_t, 32> page_script_sha256();

}  // namespace fftcheck
