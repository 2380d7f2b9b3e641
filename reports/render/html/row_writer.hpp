#pragma once

#include <array>
#include <map>
#include <memory>

#include "reports/analysis/path_table.hpp"
#include "reports/render/html/page_writer.hpp"

namespace fftcheck {

// One target's results as blocks of a page, a few thousand at a time, so that memory does not grow
// with their number. Each chunk is two blocks: columns, which the page loads at once, and details,
// which it loads when a case is opened. page/data.js reads both.
class RowWriter {
 public:
  // `targets` share the page's room for sketches and logs.
  RowWriter(PageWriter& page, std::size_t targets);

  // `leads` says that it is the first of its group, whose evidence is the last to be left out.
  void add(Result&& result, const std::optional<std::size_t>& group, bool leads,
           std::optional<Change> change);

  // Adds the members "chunks", "histograms" and "paths".
  void finish(JsonWriter& out);

  // Adds the words that the columns' numbers stand for.
  static void write_vocabulary(JsonWriter& out);

 private:
  struct List {
    List() { out.open('['); }
    const std::string& finish() {
      out.close(']');
      return json;
    }
    std::string json;
    JsonWriter out{json};
  };
  struct Chunk {
    std::size_t rows = 0;
    std::map<std::string_view, List> columns;
    List details;
  };
  struct Histogram {
    std::uint64_t cases = 0;
    std::array<double, UlpStats::bins> shares{};  // summed over the cases, which thus weigh alike
  };

  JsonWriter& column(std::string_view name) { return chunk_->columns[name].out; }
  void add_case(const std::optional<Case>& c, const Result& result);
  void add_measurements(const Result& result);
  void add_to_histogram(const Case& c, const UlpStats& ulp);
  void add_details(Result&& result, bool leads);
  void flush();
  std::uint64_t add_path_block();

  PageWriter& page_;
  std::size_t room_bytes_, spent_bytes_ = 0;
  std::unique_ptr<Chunk> chunk_;
  List chunks_;
  PathTable paths_;
  std::map<std::pair<Precision, bool>, Histogram> histograms_;
};

}  // namespace fftcheck
