// What core/os promises on every platform. The child is test_child.cpp.
#include "core/os/process.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "core/os/files.hpp"
#include "core/os/library.hpp"
#include "core/os/system.hpp"

namespace fftcheck::os {
namespace {

using Channel = Process::Channel;
using testing::AnyOf;
using testing::HasSubstr;

const std::string foreign_text = "gr\xc3\xbcn \xe6\x97\xa5\xe6\x9c\xac \xf0\x9f\x8c\x8a";

Deadline soon() { return after_seconds(60); }

std::string child_program() {
  auto file = libexec_folder().parent_path().parent_path() / "tests" / "test_child";
  return file.replace_extension(executable_path().extension()).make_preferred().string();
}

class Child : public Process {
 public:
  explicit Child(const ProcessSpec& spec = {{child_program()}}) : Process(spec) {
    EXPECT_EQ(receive(arguments, soon()), Channel::ok) << take_output();
  }

  std::string ask(const std::string& request) {
    std::string reply;
    EXPECT_EQ(send(request, soon()), Channel::ok);
    EXPECT_EQ(receive(reply, soon()), Channel::ok);
    return reply;
  }

  ExitStatus end_with(const std::string& request) {
    std::string reply;
    send(request, soon());
    EXPECT_EQ(receive(reply, soon()), Channel::closed);
    return wait(soon()).value();
  }

  std::string arguments;
};

TEST(Process, PassesArgumentsAndVariablesUnchanged) {
  Child child({{child_program(), "a b", "", R"(c\"d")", R"(e f\)", "*", "%PATH%", foreign_text},
               {{"FFTCHECK_TEST", foreign_text}, {"FFTCHECK_PREFIX", std::nullopt}}});
  EXPECT_EQ(child.arguments, R"(a b||c\"d"|e f\|*|%PATH%|)" + foreign_text);
  EXPECT_EQ(child.ask("variable FFTCHECK_TEST"), foreign_text);
  EXPECT_EQ(child.ask("variable FFTCHECK_PREFIX"), "unset");
  EXPECT_TRUE(child.stop(60).value().success());
}

TEST(Process, KeepsItsChannelThroughTheShell) {
  Child child({shell_command('"' + child_program() + R"(" "a b" c)")});
  EXPECT_EQ(child.arguments, "a b|c");
  EXPECT_EQ(child.end_with("exit").code, 7);
}

TEST(Process, CarriesMoreThanAPipeHoldsAndSharesItsWindow) {
  Child child;
  const std::string text = std::string(300'000, 'x') + "end";
  EXPECT_EQ(child.ask("print " + text), text);
  EXPECT_THAT(child.take_output(), testing::AllOf(testing::EndsWith("xend\n"),
                                                  testing::SizeIs(testing::Le(kept_output_bytes))));
  child.window().front() = std::byte{42};
  child.ask("copy");
  EXPECT_EQ(child.window().back(), std::byte{42});
}

TEST(Process, OutlivesTheThreadThatStartedIt) {
  std::optional<Child> child;
  std::thread([&] {
    std::string reply;
    EXPECT_EQ(child.emplace().receive(reply, after_seconds(0)), Channel::timeout);
  }).join();
  EXPECT_EQ(child->ask("print still here"), "still here");
  EXPECT_EQ(child->take_output(), "still here\n");
}

TEST(Process, TimesOutInBothDirectionsAndCanThenBeStopped) {
  Child child;
  std::string reply;
  child.send("sleep", soon());
  EXPECT_EQ(child.receive(reply, after_seconds(0.2)), Channel::timeout);
  EXPECT_EQ(child.send(std::string(1 << 20, 'x'), after_seconds(0.2)), Channel::timeout);
  EXPECT_FALSE(child.stop(0).value().success());
}

TEST(Process, TellsADeathFromAnExit) {
  EXPECT_EQ(Child().end_with("exit").describe(), "exited with status 7");
  EXPECT_THAT(Child().end_with("abort").signal, AnyOf("SIGABRT", "STATUS_FATAL_APP_EXIT"));
}

TEST(Process, SaysWhyAProgramCannotRun) {
  Process process({{"fftcheck-no-such-program"}});
  std::string reply;
  EXPECT_EQ(process.receive(reply, soon()), Channel::closed);
  EXPECT_EQ(process.wait(soon()).value().code, 127);
  EXPECT_THAT(process.take_output(), HasSubstr("cannot run fftcheck-no-such-program: "));
}

TEST(Files, AFolderHasOneHolderAtATime) {
  const TemporaryFolder folder;
  Child child;
  std::optional<FolderLock> lock(folder.path());
  EXPECT_THAT(child.ask("lock " + folder.path().string()), HasSubstr("another fftcheck is using"));
  lock.reset();
  EXPECT_EQ(child.ask("lock " + folder.path().string()), "locked");
}

TEST(Files, AreReplacedCutAndAppendedToByteForByte) {
  const TemporaryFolder folder;
  const auto file = folder.path() / foreign_text;
  write_file(file, "old");
  write_file(file, "a\nb\r\ntorn");
  AppendFile out(file, 5);
  out.append("\x1a\n");
  out.sync();
  EXPECT_EQ(read_file(file, 100), "a\nb\r\n\x1a\n");
  EXPECT_EQ(std::filesystem::directory_iterator(folder.path())->path().filename().string(),
            foreign_text);
}

TEST(System, KnowsThisMachineAndProgram) {
  EXPECT_NE(boot_id(), "");
  EXPECT_NE(cpu_name(), "");
  EXPECT_GT(available_memory_bytes(), 1U << 20);
  EXPECT_EQ(executable_path().stem(), "core_test");
  EXPECT_GE(loaded_build_ids()[executable_path().filename().string()].size(), 16U);
  std::string error;
  EXPECT_FALSE(SharedLibrary::open({"fftcheck-no-such-library"}, error));
  EXPECT_THAT(error, HasSubstr("fftcheck-no-such-library"));
}

}  // namespace
}  // namespace fftcheck::os
