// A document as Markdown, in the dialects of GitHub and GitLab.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "reports/render/document.hpp"

namespace fftcheck {
namespace {

// Beside markup, this defuses what the hosts turn into links, mentions, emoji and formulas.
std::string markdown_words(std::string_view text) {
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool before_space = i + 1 == text.size() || text[i + 1] == ' ';
    const bool starts_list = i == 0 ? c == '-' || c == '+' || c == '='
                                    : (c == '.' || c == ')') && before_space &&
                                          text.find_first_not_of("0123456789") == i;
    if (c == '<' || c == '>' || c == '&') {
      escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
      continue;
    }
    if (std::string_view("\\`*_[]{}|~#@$!").find(c) != std::string::npos || starts_list ||
        (c == ':' && !before_space) || (c == '.' && escaped.ends_with("www"))) {
      escaped += '\\';
    }
    escaped += c == '\n' || c == '\t' ? ' ' : c;
  }
  return escaped;
}

std::string fence_for(std::string_view text, std::size_t shortest) {
  std::string fence(shortest, '`');
  while (text.find(fence) != std::string_view::npos) fence += '`';
  return fence;
}

bool is_plain_web_address(std::string_view text) {
  const auto plain = [](char c) { return c > ' ' && c <= '~' && c != '<' && c != '>' && c != '`'; };
  return (text.starts_with("https://") || text.starts_with("http://")) &&
         std::all_of(text.begin(), text.end(), plain);
}

std::string markdown_span(const Span& span, bool in_table) {
  if (span.style == Span::Style::link && is_plain_web_address(span.text)) {
    return "<" + span.text + ">";
  }
  // A file beside the document.
  if (span.style == Span::Style::link && span.text.starts_with("./") &&
      lower(span.text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789./-") ==
          std::string::npos)
    return fmt::format("[{}]({})", span.text.substr(2), span.text);
  const std::string code = one_line(span.text);
  // Dialects differ on what a bar does to code in a table.
  if (span.style != Span::Style::code || code.empty() ||
      (in_table && code.find('|') != std::string::npos)) {
    return markdown_words(printable(span.text));
  }
  const std::string fence = fence_for(code, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", code);
}

std::string markdown_row(const Block& row, bool head) {
  std::string text = head ? "\n|" : "|", rule = "|";
  for (const auto& cell : row.spans) {
    text += " " + markdown_span(cell, true) + " |";
    rule += " --- |";
  }
  return head ? text + "\n" + rule + "\n" : text + "\n";
}

std::string markdown_block(const Block& block, Block::Type previous) {
  using Type = Block::Type;
  if (block.type == Type::row) return markdown_row(block, previous != Type::row);
  const std::string margin(2 * block.depth, ' ');
  if (block.type == Type::excerpt) {
    const std::string log = printable(block.spans.front().text);
    return fmt::format("{0}{1}\n{0}{2}\n{0}{1}\n", margin, fence_for(log, 3),
                       join(split(log, '\n'), "\n" + margin));
  }
  std::string words;
  for (const auto& span : block.spans) words += markdown_span(span, false);
  if (block.type == Type::title) return "## " + words + "\n";
  if (block.type == Type::heading) return "\n### " + words + "\n";
  const bool in_list = previous == Type::item || previous == Type::excerpt;
  return fmt::format("{}{}- {}\n", in_list ? "" : "\n", margin, trim(words));
}

}  // namespace

std::string render_markdown(const Document& document) {
  constexpr std::string_view cut = "\nThe rest is left out for its size; `--format text` has it.\n";
  std::string text;
  auto previous = Block::Type::title;
  for (const auto& block : document.blocks) {
    const std::string next = without_ci_commands(markdown_block(block, previous));
    if (text.size() + next.size() + cut.size() > max_markdown_bytes) return text.append(cut);
    text += next;
    previous = block.type;
  }
  return text;
}

}  // namespace fftcheck
