#include "reports/render/html/page_writer.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include "reports/json/value.hpp"

namespace fftcheck {
namespace {

std::vector<std::uint8_t> deflated(std::string_view text) {
  // Higher levels take twice as long for a few percent.
  constexpr int level = 5;
  uLongf size = compressBound(static_cast<uLong>(text.size()));
  std::vector<std::uint8_t> bytes(size);
  if (compress2(bytes.data(), &size, reinterpret_cast<const Bytef*>(text.data()),
                static_cast<uLong>(text.size()), level) != Z_OK)
    throw InternalError("the page's data could not be compressed");
  bytes.resize(size);
  return bytes;
}

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : text) html += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
  return html;
}

void fill_in(std::string& page, std::string_view field, std::string_view value) {
  for (auto at = page.find(field); at != std::string::npos;
       at = page.find(field, at + value.size()))
    page.replace(at, field.size(), value);
}

}  // namespace

PageWriter::PageWriter(const HtmlSink& write, std::string_view headline) : write_(write) {
  std::string head(page_head());
  fill_in(head, "{{script_hash}}", to_base64(page_script_sha256()));
  fill_in(head, "{{headline}}", escaped(headline));
  write_(head);
}

std::uint64_t PageWriter::add_block(std::string_view json) {
  write_block(std::to_string(blocks_), json);
  return blocks_++;
}

void PageWriter::finish(std::string_view main) {
  write_block("main", main);
  write_(page_tail());
}

void PageWriter::write_block(std::string_view id, std::string_view json) {
  write_(fmt::format("<script type=\"application/octet-stream\" id=\"block-{}\">{}</script>\n", id,
                     to_base64(deflated(json))));
}

void write_outcome_counts(JsonWriter& out, const std::map<Outcome, std::uint64_t>& counts) {
  out.open('{');
  for (const auto& [outcome, count] : counts) out.key(name_of(outcome)).count(count);
  out.close('}');
}

void write_fact_changes(JsonWriter& out, const std::vector<FactChange>& changes) {
  out.open('[');
  for (const auto& change : changes) {
    out.open('{').key("name").text(change.name).key("before").text(change.before);
    out.key("after").text(change.after).key("older").flag(goes_back(change)).close('}');
  }
  out.close(']');
}

}  // namespace fftcheck
