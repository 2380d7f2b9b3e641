// A short document that is written once and rendered for a terminal or as Markdown. Its text may
// come from anywhere: the renderers keep it text.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/errors.hpp"

namespace fftcheck {

enum class Tone { plain, good, doubtful, bad };

Tone tone_of(ExitCode code);

struct Span {
  enum class Style { words, code, link };

  std::string text;
  Style style = Style::words;
};

inline Span code_span(std::string text) { return {std::move(text), Span::Style::code}; }

struct Block {
  enum class Type {
    title,
    heading,
    item,     // of a list; `depth` nests it
    excerpt,  // lines of a log, within the item before it
    row,      // one span a cell; the first of several is the table's head
  };

  Type type;
  std::vector<Span> spans;
  std::size_t depth = 0;
  Tone tone = Tone::plain;
};

struct Document {
  std::vector<Block> blocks;

  void title(std::string text, Tone tone) {
    blocks.push_back({Block::Type::title, {{std::move(text)}}, 0, tone});
  }
  void heading(std::string text, Tone tone = Tone::plain) {
    blocks.push_back({Block::Type::heading, {{std::move(text)}}, 0, tone});
  }
  void item(std::size_t depth, std::vector<Span> spans) {
    blocks.push_back({Block::Type::item, std::move(spans), depth});
  }
  void line(std::size_t depth, std::string words) { item(depth, {Span{std::move(words)}}); }
  void excerpt(std::size_t depth, std::string text) {
    blocks.push_back({Block::Type::excerpt, {{std::move(text)}}, depth});
  }
  void row(std::vector<Span> cells) { blocks.push_back({Block::Type::row, std::move(cells)}); }
};

std::string render_text(const Document& document, bool colour);

// GitHub takes 65,536 characters in a comment, and more in a job's summary.
inline constexpr std::size_t max_markdown_bytes = 60'000;

// Leaves out what would exceed max_markdown_bytes, and says so.
std::string render_markdown(const Document& document);

}  // namespace fftcheck
