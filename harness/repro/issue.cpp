#include "harness/repro/bundle.hpp"

#include <fmt/core.h>

#include "cases/input_spec.hpp"
#include "cases/options/name.hpp"
#include "cases/options/table.hpp"
#include "core/text.hpp"
#include "harness/repro/evidence.hpp"
#include "harness/workers/privacy.hpp"
#include "reports/render/wording.hpp"
#include "reports/store/failure_signature.hpp"
#include "reports/store/report.hpp"

namespace fftcheck::repro {
namespace {

// With these the text stays under GitHub's limit whatever a driver says of itself.
constexpr std::size_t log_lines = 20, most_facts = 40, longest_fact = 160;
constexpr std::size_t bytes_per_list = 3000;

std::string headline(const Reproduction& reproduction) {
  if (reproduction.found(Finding::imprecise)) return "Lower accuracy than usual";
  if (fails_only_ulp_limit(reproduction.result, reproduction.header.run.max_ulp))
    return "Error above a chosen limit";
  switch (reproduction.result.outcome) {
    case Outcome::pass: return "No failure";
    case Outcome::out_of_contract: return "Input outside the library's contract";
    case Outcome::error: return "A call fails";
    case Outcome::crash: return "Crash";
    case Outcome::timeout: return "No answer in time";
    default: break;
  }
  switch (reproduction.result.findings.at(0)) {
    case Finding::out_of_bounds: return "Write outside the output";
    case Finding::input_modified: return "Input overwritten";
    case Finding::wrong_shape: return "Result of the wrong shape or type";
    case Finding::invalid_access: return "Invalid memory access";
    case Finding::race: return "Data race";
    case Finding::api_misuse: return "Invalid use of the API";
    case Finding::leak: return "Memory leak";
    case Finding::unrepeatable: return "Results differ between runs";
    default: return "Wrong result";
  }
}

// What a reader must know before all else.
void add_caveats(const Reproduction& reproduction, Document& document) {
  const Outcome outcome = reproduction.result.outcome;
  if (outcome == Outcome::out_of_contract) {
    document.line(0,
                  "The input is out of contract: it is not Hermitian, and the library promises "
                  "nothing for such input. With valid input the same transform passes. This "
                  "describes how the library treats such input; it does not show a fault.");
  } else if (!reproduction.c.hermitian && !reproduction.steps.empty() &&
             reproduction.steps.front().promises.ignores_asymmetry) {
    document.line(0,
                  "The input is not Hermitian. The library documents that it ignores that part.");
  } else if (!reproduction.c.hermitian) {
    const Case valid = with_hermitian_input(reproduction.c);
    document.item(0,
                  {{"The input is out of contract: it is not Hermitian, so the library promises "
                    "nothing about the values it returns. Before filing this, try valid input: "},
                   code_span(command_for("repro", reproduction.header, case_name(valid)))});
  }
  if (outcome == Outcome::pass)
    document.line(0,
                  "The case passes here. This bundle shows no fault, and can serve as a control.");
  if (fails_only_ulp_limit(reproduction.result, reproduction.header.run.max_ulp)) {
    document.line(
        0,
        "The error is within fftcheck's own bounds, and fails only a limit in ULP that the "
        "reporter chose. It does not show a fault.");
  }
  if (reproduction.found(Finding::imprecise)) {
    document.line(0,
                  "The API's promises on sines, rounding and denormals permit this error. It is an "
                  "observation on accuracy: the result is less precise than on other devices.");
  }
}

std::string transform_in_words(const Case& c) {
  const std::string what =
      is_convolution(c.kind)
          ? fmt::format("A {} circular convolution", is_complex(c.kind) ? "complex" : "real")
          : fmt::format("A {} {} transform", is_backward(c) ? "backward" : "forward",
                        name_of(c.kind));
  std::string text =
      fmt::format("{} of shape {} (last axis fastest) in {}, {}", what, shape_name(c.shape),
                  name_of(c.precision), c.inplace ? "in place" : "out of place");
  if (c.batch > 1) text += fmt::format(", in a batch of {}", c.batch);
  if (c.fastmath) text += ", with the native sine";
  if (c.roundtrip) text += ", then back again";
  if (c.normalize) text += ", scaled by the library going backward";
  for (const Option* feature : features_of(c)) text += ", with " + feature->spelling(c);
  if (c.repeat > 1) text += fmt::format(", executed {} times with one plan", c.repeat);
  return text + ".";
}

void add_what_happens(const Reproduction& reproduction, Document& document) {
  const Result& result = reproduction.result;
  document.heading("What happens");
  document.line(0, transform_in_words(reproduction.c));
  if (reproduction.other) {
    document.line(0, fmt::format("Another plan, made {} it, is alive at the same time. {}",
                                 reproduction.planned_second ? "before" : "after",
                                 transform_in_words(*reproduction.other)));
  }
  // A framework's script begins with its calls, and goes on with the class that moves its arrays.
  if (const auto end = reproduction.script.find("\nclass "); end < bytes_per_list) {
    document.line(0, "The call, in which x is the input:");
    document.excerpt(1, without_personal_paths(trim(reproduction.script.substr(0, end))));
  }
  std::string outcome(name_of(result.outcome));
  if (reproduction.found(Finding::imprecise)) outcome = name_of(Finding::imprecise);
  if (result.stage) outcome += fmt::format(", at the stage '{}'", name_of(*result.stage));
  document.line(0, "Outcome: " + outcome);
  for (auto& line : detail_lines(result)) document.line(1, std::move(line));
  if (result.metrics) {
    document.line(0,
                  "Errors are relative, for the worst batch item, against the same transform in "
                  "higher precision; u is the unit roundoff. The bounds are fftcheck's own.");
  }
  if (trim(result.log).empty()) return;
  document.line(0, "The last output of the process:");
  document.excerpt(1, end_of_log(result.log, log_lines));
}

void add_validity(const Reproduction& reproduction, const Program& program, Document& document) {
  const Case& c = reproduction.c;
  document.heading(c.hermitian ? "Why the input is valid" : "The input");
  document.line(0,
                fmt::format("The input ({}) is finite and exactly representable in {}.",
                            c.input.kind == InputKind::file ? "from a file" : input_name(c.input),
                            name_of(c.precision)));
  if (has_halved_input(c.kind) && c.hermitian) {
    document.line(0,
                  "The spectrum is Hermitian: its planes at index 0 and at the Nyquist index of "
                  "the last axis are conjugate-symmetric over the other axes.");
  }
  if (!c.hermitian)
    document.line(0, "The expected values are the transform of its Hermitian part.");
  document.line(0,
                "No two output elements overlap, and each buffer holds its whole layout. Memory "
                "that is not input starts as NaN, so reading it or leaving it unwritten shows.");
  if (!c.zeros.empty() || !c.freqzeros.empty()) {
    document.line(0,
                  "A range that the library is told is zero holds NaN in the input, and is not "
                  "judged in the output.");
  }
  if (c.roundtrip)
    document.line(0, "Each direction is judged alone, on the input that it was really given.");
  if (program.verifies) {
    document.item(0, {{"The expected values need not be taken on trust: "},
                      code_span("./repro --verify"),
                      {" checks them against direct sums in long double, with no FFT library."}});
  }
}

void add_facts(const std::string& title, const Facts& facts, Document& document) {
  if (facts.empty()) return;
  std::vector<std::string> lines;
  std::size_t bytes = 0;
  for (const auto& [name, value] : facts) {
    if (lines.size() == most_facts || bytes > bytes_per_list) {
      lines.push_back(fmt::format("and {} more in report.json", facts.size() - lines.size()));
      break;
    }
    lines.push_back(shortened(fmt::format("{}: {}", name, value), longest_fact));
    bytes += lines.back().size();
  }
  document.line(0, title);
  document.excerpt(1, join(lines, "\n"));
}

void add_versions(const Reproduction& reproduction, Document& document) {
  const TargetKey& key = reproduction.header.key;
  document.heading("Versions");
  document.row({{"Part"}, {"As loaded"}});
  const auto row = [&](const std::string& name, const std::string& value) {
    if (!trim(value).empty()) document.row({{name}, {shortened(value, longest_fact)}});
  };
  row("Library", key.library);
  if (const Backend* backend = builtin_backend(key.backend);
      backend && !backend->compiled_in.empty()) {
    row(fmt::format("Hash of {}'s headers", backend->compiled_in),
        reproduction.fact("device", std::string(backend->hash_detail)));
  }
  row("Device", key.device);
  row("Driver", key.driver_family + " " + key.driver);
  row("Platform",
      reproduction.fact("device", "platform_version") + reproduction.fact("device", "driver_info"));
  row("Toolkit", key.toolkit);
  row("System", reproduction.fact("host", "os"));
  row("CPU", reproduction.fact("host", "cpu"));
  row("Stack limit", reproduction.fact("limits", "stack"));
  row("fftcheck",
      reproduction.fact("fftcheck", "version") + " " + reproduction.fact("fftcheck", "commit"));
  row("Reference", reproduction.fact("fftcheck", "reference"));
  const Environment& environment = reproduction.header.environment;
  add_facts("Settings that took effect:", reproduction.result.settings, document);
  if (environment.contains("variables"))
    add_facts("Environment variables:", environment.at("variables"), document);
  add_facts("Build IDs of the loaded libraries:", code_under_test(environment), document);
}

void add_kernel_instructions(const KernelProgram& replay, Document& document) {
  if (replay.files.empty()) {
    return document.line(
        0, fmt::format("There is no program without the library, since {}.", replay.why_none));
  }
  document.item(0, {{"For the driver's maintainers: "},
                    code_span(replay.files.front().name),
                    {fmt::format(" {} the kernels that the library generated, with no FFT library. "
                                 "It has the same exit codes, and needs {}",
                                 replay.only_compiles ? "compiles" : "launches", replay.needs)}});
  document.excerpt(1, replay.build + std::string(trim(replay.run)));
}

void add_instructions(const Reproduction& reproduction, const Program& program,
                      const Evidence& evidence, const std::vector<std::string>& files,
                      Document& document) {
  const auto command = [&](const char* verb) {
    return code_span(
        shortened(command_for(verb, reproduction.header, reproduction.result.name), 3000));
  };
  document.heading("How to reproduce it");
  if (reproduction.steps.empty()) {
    document.item(0, {{"The case is too large for its data to be kept. "},
                      command("explain"),
                      {" shrinks it to the smallest case that fails the same way; make the bundle "
                       "from that one."}});
  }
  if (program.source.empty()) {
    document.line(0, fmt::format("There is no standalone program, since {}.", program.why_none));
  } else {
    document.line(0, "The program below uses only the library. It needs " + program.needs);
    document.line(0, "In the folder of the attached bundle:");
    document.excerpt(1, program.build + std::string(trim(program.run)));
    document.line(0,
                  "It prints what it loaded, and exits 0 if every check holds, 1 if one does not, "
                  "and 2 if it could not run.");
  }
  if (evidence.kernel_program) add_kernel_instructions(*evidence.kernel_program, document);
  document.item(0, {{"With fftcheck: "}, command("run")});
  add_names(document, 0, "Attached: ", files, files.size(), 20);
}

}  // namespace

std::string write_issue(const Reproduction& reproduction, const Program& program,
                        const Evidence& evidence, const std::vector<std::string>& files) {
  const TargetKey& key = reproduction.header.key;
  Document document;
  document.title(
      fmt::format("{}: {} with {} on {}", headline(reproduction), reproduction.result.name,
                  shortened(key.library, longest_fact), shortened(key.device, longest_fact)),
      Tone::plain);
  add_caveats(reproduction, document);
  if (!evidence.other_build.empty()) document.line(0, shortened(evidence.other_build, 1000));
  add_what_happens(reproduction, document);
  add_evidence(evidence, reproduction, document);
  add_validity(reproduction, program, document);
  add_instructions(reproduction, program, evidence, files, document);
  add_versions(reproduction, document);
  std::string text = render_markdown(document);
  if (program.source.empty()) return text;
  if (text.size() + program.source.size() > max_markdown_bytes)
    return text + fmt::format("\nThe program is `{}` in the bundle.\n", program.file);
  return fmt::format("{}\n<details><summary>{}</summary>\n\n```{}\n{}```\n\n</details>\n", text,
                     program.file, program.language, program.source);
}

}  // namespace fftcheck::repro
