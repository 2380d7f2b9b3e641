// A document for a terminal or a CI log.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "reports/render/document.hpp"

namespace fftcheck {
namespace {

constexpr std::size_t screen_lines = 24;

std::string emphasised(const std::string& text, Tone tone, bool colour) {
  constexpr std::array codes = {"1", "1;32", "1;33", "1;31"};
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<int>(tone)], text) : text;
}

std::string plain_words(const Block& block) {
  std::string text;
  for (const auto& span : block.spans) text += span.text;
  return one_line(text);
}

using BlockIterator = std::vector<Block>::const_iterator;

std::string aligned_table(BlockIterator first, BlockIterator last) {
  std::vector<std::size_t> widths(first->spans.size());
  for (auto row = first; row != last; ++row) {
    for (std::size_t i = 0; i + 1 < widths.size(); ++i) {
      widths[i] = std::max(widths[i], one_line(row->spans.at(i).text).size());
    }
  }
  std::string text;
  for (auto row = first; row != last; ++row) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      text += fmt::format("  {:{}}", one_line(row->spans.at(i).text), widths[i]);
    }
    text += '\n';
  }
  return text;
}

std::string block_as_text(const Block& block, bool colour) {
  const std::string margin(2 * block.depth + 2, ' ');
  if (block.type == Block::Type::item) return margin + plain_words(block) + '\n';
  if (block.type != Block::Type::excerpt) {
    const auto* gap = block.type == Block::Type::heading ? "\n" : "";
    return gap + emphasised(plain_words(block), block.tone, colour) + '\n';
  }
  // The bar also keeps a CI system from taking a line of the log for a command.
  const std::string log = printable(block.spans.front().text);
  return margin + "| " + join(split(log, '\n'), "\n" + margin + "| ") + '\n';
}

}  // namespace

Tone tone_of(ExitCode code) {
  return code == ExitCode::ok ? Tone::good : code == ExitCode::failure ? Tone::bad : Tone::doubtful;
}

std::string render_text(const Document& document, bool colour) {
  const auto& blocks = document.blocks;
  const auto is_row = [](const Block& block) { return block.type == Block::Type::row; };
  std::string text;
  for (auto block = blocks.begin(); block != blocks.end();) {
    if (is_row(*block)) {
      const auto last = std::find_if_not(block, blocks.end(), is_row);
      text += aligned_table(block, last);
      block = last;
    } else {
      text += block_as_text(*block++, colour);
    }
  }
  // The title has scrolled away by now.
  if (blocks.size() > screen_lines) text += '\n' + block_as_text(blocks.front(), colour);
  return without_ci_commands(text);
}

}  // namespace fftcheck
