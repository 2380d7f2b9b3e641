// Case names, and the rules on inputs and lengths that decide which of them are valid.
#include "cases/options/name.hpp"

#include "cases/input_spec.hpp"
#include "cases/lengths.hpp"
#include "tests/refusal.hpp"

namespace fftcheck {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

TEST(Name, HasOneCanonicalSpelling) {
  for (const auto& [given, expected] : Pairs{
           {" C2C / F32 / 8X4 / ", "c2c/f32/8x4"},
           {"c2c/f32/8.0/batch=1/seed=0/repeat=1/input=uniform/inplace=no", "c2c/f32/8"},
           {"c2c/f64/8/fastmath/BATCH=2/inplace=yes/inverse",
            "c2c/f64/8/inverse/inplace/batch=2/fastmath"},
           {"c2c/f32/4x8/istride=8x1/odist=32/ioffset=0", "c2c/f32/4x8"},
           {"c2r/f32/64/repeat=2/hermitian=off/seed=3/input=Shell,sigma=2,K0=8.0/normalize",
            "c2r/f32/64/normalize/input=shell,k0=8,sigma=2/seed=3/hermitian=no/repeat=2"},
           {"c2c/f32/8/input=power-law,exponent=2", "c2c/f32/8/input=power-law"},
           {"c2c/f32/8/input=tone,k=-0", "c2c/f32/8/input=tone,k=0"},
           {"c2c/f32/8/input=file,hash=0123456789ABCDEF",
            "c2c/f32/8/input=file,hash=0123456789abcdef"},
           {"r2c/bf16/8/OPT.useUint64=1/opt.aimThreads=64/roundtrip",
            "r2c/bf16/8/roundtrip/opt.aimThreads=64/opt.useUint64=1"},
           {"r2c/f32/4x6/inplace/istride=12x1/ioffset=2",
            "r2c/f32/4x6/inplace/istride=12x1/ostride=6x1/ioffset=2/ooffset=1"},
       }) {
    EXPECT_EQ(case_name(parse_case(given)), expected);
    EXPECT_EQ(parse_case(expected), parse_case(given)) << given;
  }
}

TEST(Name, MistakesSayWhatToDo) {
  for (const auto& [name, words] : Pairs{
           {"c2c/f32", "KIND/PRECISION/SHAPE"},
           {"c2c/fp32/8", "did you mean 'f32'?"},
           {"c2c/f32/8/inpalce",
            "case 'c2c/f32/8/inpalce': unknown option 'inpalce'; did you mean 'inplace'?"},
           {"c2c/f32/8/chirp", "did you mean 'input=chirp'?"},
           {"c2c/f32/8/opt.useuint64=1", "did you mean 'useUint64'?"},
           {"c2c/f32/8/batch", "batch needs a value"},
           {"c2c/f32/8/batch=2/Batch=3", "'batch' is given twice"},
           {"c2c/f32/8/inplace=maybe", "yes or no"},
           {"c2c/f32/8.5", "whole number"},
           {"c2c/f32/8x", "whole number"},
           {"c2c/f32/0", "at least 1"},
           {"c2c/f32/8/seed=-1", "at least 0"},
           {"c2c/f32/8/repeat=1000001", "at most 1000000"},
           {"c2c/f32/1x1x1x1x1x1x1x1x1", "1 to 8 axes"},
           {"c2c/f32/99999999999999999999", "overflows"},
           {"c2c/f32/4294967296x4294967296", "overflows"},
           {"c2c/f32/8/istride=9223372036854775807", "overflows"},
           {"c2c/f32/8" + std::string(3000, '/'), "at most 2048"},
           {"c2c/f32/8/input=shell,sigm=1", "did you mean 'sigma'?"},
           {"c2c/f32/8/input=tone,k=1.5", "whole number"},
           {"c2c/f32/8/input=tone,k=1,k=2", "given twice"},
           {"c2c/f32/8/input=lowpass,cutoff=nan", "NAME=NUMBER"},
           {"c2c/f32/8/input=tone,hash=0123456789abcdef", "input=file only"},
           {"c2c/f32/8/input=file,hash=12", "16 hexadecimal digits"},
       }) {
    const std::string& text = name;
    EXPECT_REFUSED(parse_case(text), words) << name;
  }
}

TEST(Name, PartsThatDoNotGoTogetherAreInapplicable) {
  for (const char* name :
       {"r2c/f32/8/inverse", "c2r/f32/8/roundtrip", "c2c/f32/8/normalize", "c2c/f32/8/hermitian=no",
        "dct1/f32/4x1", "c2c/f32/8x8/istride=2", "c2c/f32/8/input=file/seed=1",
        "c2c/f32/1/input=power-law", "c2c/f32/2/input=bandpass", "c2c/f32/8/input=shell,k0=9",
        "c2r/f32/8/input=impulse,at=5", "c2c/f32/8/input=wide-range,top=-127",
        "c2c/f32/8/input=wide-range,top=120", "c2c/f16/536870912/input=constant"}) {
    EXPECT_THROW(parse_case(name), InapplicableError) << name;
  }
  for (const char* name : {"c2c/f32/4/input=bandpass", "c2c/f32/8/input=shell,k0=8",
                           "c2r/f32/8/input=impulse,at=4", "c2c/f32/8/input=wide-range,top=-126"}) {
    EXPECT_EQ(case_name(parse_case(name)), name);
  }
}

TEST(Case, ARoundTripIsTwoSteps) {
  const auto both = steps(parse_case("r2c/f32/8/istride=2/ooffset=1/normalize/roundtrip"));
  ASSERT_EQ(both.size(), 2U);
  EXPECT_EQ(case_name(both[0]), "r2c/f32/8/istride=2/ooffset=1");
  EXPECT_EQ(case_name(both[1]), "c2r/f32/8/ostride=2/ioffset=1/normalize");
  EXPECT_EQ(case_name(steps(parse_case("dst2/f32/8/roundtrip"))[1]), "dst3/f32/8");
  EXPECT_EQ(roundtrip_scale(parse_case("r2c/f32/3x5")), 15);
  EXPECT_EQ(roundtrip_scale(parse_case("dct1/f32/3x5")), 32);
  EXPECT_EQ(roundtrip_scale(parse_case("dst1/f32/3x5")), 96);
  EXPECT_EQ(roundtrip_scale(parse_case("dct4/f32/3x5")), 60);
}

TEST(InputSpec, DefaultsAndHeadroom) {
  EXPECT_EQ(parameter(Input{InputKind::shell}, "k0"), 4);
  EXPECT_EQ(parameter(Input{InputKind::shell, {{"k0", 2}}}, "k0"), 2);
  EXPECT_EQ(parameter(Input{InputKind::tone}, "k"), std::nullopt);
  EXPECT_EQ(nyquist_frequency(parse_case("r2c/f32/9x4")), 4.5);
  EXPECT_EQ(nyquist_frequency(parse_case("dct2/f32/9x4")), 8);
  EXPECT_EQ(headroom_scale(parse_case("c2c/f32/1048576/input=constant")), 1);
  EXPECT_EQ(headroom_scale(parse_case("c2c/f16/1048576")), 1);
  EXPECT_EQ(headroom_scale(parse_case("c2c/f16/1048576/input=constant")), 0x1p-5);
}

TEST(Lengths, FactorsAndFamilies) {
  EXPECT_EQ(largest_prime_factor(1), 1);
  EXPECT_EQ(largest_prime_factor(1024), 2);
  EXPECT_EQ(largest_prime_factor(5999), 857);
  EXPECT_EQ(largest_prime_factor(4294967297), 6700417);
  EXPECT_EQ(largest_prime_factor(parse_case("dct1/f32/98x12")), 97);
  int primes = 0, smooth = 0;
  for (int n = 1; n <= 1000; ++n) {
    primes += is_prime(n) ? 1 : 0;
    smooth += is_smooth(n) ? 1 : 0;
  }
  EXPECT_EQ(primes, 168);
  EXPECT_EQ(smooth, 141);
  for (const auto& [name, family] : Pairs{{"c2c/f32/1x64", "power-of-two"},
                                          {"dct1/f32/65", "power-of-two"},
                                          {"c2c/f32/7", "smooth"},
                                          {"dst1/f32/16", "prime"},
                                          {"c2c/f32/4x11", "prime"},
                                          {"c2c/f32/22", "other"}}) {
    EXPECT_EQ(name_of(length_family(parse_case(name))), family) << name;
  }
}

}  // namespace
}  // namespace fftcheck
