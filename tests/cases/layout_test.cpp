// Layouts, against worked examples and against listing every address.
#include "cases/layout.hpp"

#include <random>
#include <set>

#include "cases/options/name.hpp"
#include "tests/refusal.hpp"

namespace fftcheck {
namespace {

TEST(Layout, RealRowsArePaddedOnlyInPlace) {
  const Case apart = parse_case("r2c/f32/3x5/batch=2");
  EXPECT_EQ(input_layout(apart).strides, (Shape{5, 1}));
  EXPECT_EQ(input_layout(apart).distance, 15);
  EXPECT_EQ(output_layout(apart).extents, (Shape{3, 3}));
  EXPECT_EQ(data_bytes(apart, 0), 120U);
  EXPECT_EQ(data_bytes(apart, 1), 144U);
  EXPECT_TRUE(input_layout(apart).contiguous());

  const Case together = parse_case("c2r/f64/3x6/inplace/batch=2");
  EXPECT_EQ(input_layout(together).strides, (Shape{4, 1}));
  EXPECT_EQ(output_layout(together).strides, (Shape{8, 1}));
  EXPECT_EQ(output_layout(together).distance, 24);
  EXPECT_EQ(data_bytes(together, 0), 384U);
  EXPECT_FALSE(output_layout(together).contiguous());
}

TEST(Layout, SizesCountGapsAndOffsets) {
  const Layout layout = input_layout(parse_case("c2c/f16/2x3/batch=2/istride=10x2/ioffset=5"));
  EXPECT_EQ(layout.item_elements(), 6);
  EXPECT_EQ(layout.item_span(), 15);
  EXPECT_EQ(layout.distance, 20);
  EXPECT_EQ(layout.bytes(), 180U);
}

TEST(Layout, ImpossibleOnesAreRefused) {
  EXPECT_REFUSED(parse_case("c2c/f32/4x4/istride=3x1"), "input layout overlaps itself");
  EXPECT_REFUSED(parse_case("c2c/f32/8/batch=2/odist=7"), "output layout overlaps itself");
  EXPECT_REFUSED(parse_case("c2c/f32/8/istride=0"), "at least 1");
  EXPECT_REFUSED(parse_case("c2c/f32/8/inplace/istride=2/ostride=3"), "must agree");
  EXPECT_REFUSED(parse_case("r2c/f32/8/inplace/ioffset=1"), "must be even");
  EXPECT_REFUSED(parse_case("r2c/f32/4x8/inplace/istride=8x1"), "overlaps itself");
  EXPECT_REFUSED(parse_case("r2c/f32/4x8/inplace/ostride=1x4"), "overlap");
}

bool addresses_repeat(const Layout& layout) {
  std::set<std::int64_t> addresses;
  const auto count = layout.batch * layout.item_elements();
  for (std::int64_t element = 0; element < count; ++element) {
    std::int64_t rest = element, address = 0;
    for (std::size_t axis = 0; axis < layout.extents.size(); ++axis) {
      address += rest % layout.extents[axis] * layout.strides[axis];
      rest /= layout.extents[axis];
    }
    if (!addresses.insert(address + rest * layout.distance).second) return true;
  }
  return false;
}

TEST(Overlap, AgreesWithListingEveryAddress) {
  std::mt19937 engine(1);
  const auto up_to = [&](unsigned most) { return static_cast<std::int64_t>(engine() % most + 1); };
  int overlapping = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    Layout layout;
    for (auto rank = up_to(4); rank > 0; --rank) {
      layout.extents.push_back(up_to(5));
      layout.strides.push_back(up_to(40));
    }
    layout.batch = up_to(4);
    layout.distance = up_to(60);
    const bool expected = addresses_repeat(layout);
    ASSERT_EQ(overlaps_itself(layout), expected)
        << shape_name(layout.extents) << " by " << shape_name(layout.strides) << ", "
        << layout.batch << " by " << layout.distance;
    overlapping += expected ? 1 : 0;
  }
  EXPECT_GT(overlapping, 4000);
  EXPECT_LT(overlapping, 16'000);
}

TEST(Overlap, LargeNestedAndInterleavedLayoutsAreDecided) {
  EXPECT_FALSE(overlaps_itself({Precision::f32, true, {1 << 24, 1 << 24}, {1, 1 << 24}}));
  EXPECT_FALSE(overlaps_itself({Precision::f32, true, {4096}, {1028}, 1024, 1}));
  EXPECT_TRUE(overlaps_itself({Precision::f32, true, {4096}, {1023}, 1024, 1}));
}

}  // namespace
}  // namespace fftcheck
