#include "harness/judge/connection.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <cstring>
#include <sstream>

#include "harness/executor/executor.hpp"
#include "harness/executor/watchdog.hpp"
#include "harness/ranks/rank_launcher.hpp"
#include "harness/support/files.hpp"
#include "polybench.h"

namespace polybench {
namespace {

constexpr std::size_t most_printed_bytes = 4096, most_probed_bytes = 4 << 20;

std::vector<std::uint64_t> stack_in(const std::string& message) {
  constexpr std::size_t most_frames = 64;
  std::vector<std::uint64_t> stack;
  std::istringstream numbers(message);
  for (std::uint64_t address = 0; stack.size() < most_frames && numbers >> std::hex >> address;)
    stack.push_back(address);
  return stack;
}

std::string activity_of(const std::string& step) {
  if (step == "load") return "loading it";
  if (step == "prepare") return "ending one case and preparing the next";
  return step == "run" || step == "go" ? "one run" : "the step '" + step + "'";
}

/// Only a module that loads one of those runtimes needs the file.
void register_for_openmp(const Sandbox& sandbox, int process) {
  const std::string module = read_file(sandbox.readable.front());
  if (module.find("libomp.so") == std::string::npos && module.find("libiomp5") == std::string::npos)
    return;
  std::error_code is_not_there;
  remove(openmp_registration_of(process), is_not_there);
  create_file(openmp_registration_of(process), std::string(1024, '\0'));
}

}  // namespace

Connection::Sockets::Sockets() {
  int ends[2];
  or_throw(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "socketpair");
  own = Descriptor(ends[0]);
  other = Descriptor(ends[1]);
}

Connection::Connection(Opening opening, const std::string& launcher)
    : opening_(std::move(opening)) {
  const int socket = sockets_.other.number();
  if (!opening_.is_own_process) {
    thread_ = std::thread(serve_judge, socket, nullptr);
    return;
  }
  const std::string program = std::filesystem::read_symlink("/proc/self/exe");
  if (opening_.ranks > 0) {
    process_.emplace(
        launch_command(launcher, opening_.ranks, {program, "rank", opening_.backend_module}), "",
        Process::Options{.socket = socket, .is_launcher = true});
  } else {
    Process::Options options{{socket, opening_.shared_file}};
    if (opening_.sandbox) options.environment = opening_.sandbox->environment();
    const auto& [settings, tool] = opening_.observers;
    std::vector<std::string> command = settings;
    if (!command.empty()) command.insert(command.begin(), "env");
    command.insert(command.end(), tool.begin(), tool.end());
    // A tool starts a thread before main, and a sandbox binds only the thread that enters it. So
    // the sandbox comes first then, in a program of its own.
    if (opening_.sandbox && !tool.empty())
      command.insert(command.end(), {program, "sandbox", encode(*opening_.sandbox)});
    if (opening_.interpreter.empty()) command.insert(command.end(), {program, "executor"});
    command.insert(command.end(), opening_.interpreter.begin(), opening_.interpreter.end());
    command.push_back(std::to_string(socket));
    process_.emplace(command, "", options);
  }
  sockets_.other = Descriptor();
}

Connection::~Connection() {
  if (thread_.joinable()) {
    shutdown(sockets_.own.number(), SHUT_RDWR);
    thread_.join();
  }
  std::error_code is_not_there;
  if (opening_.sandbox && process_) remove(openmp_registration_of(process_->id()), is_not_there);
}

std::vector<Device> Connection::open() {
  if (opening_.sandbox) register_for_openmp(*opening_.sandbox, process_.value().id());
  Opening sent = opening_;
  if (!sent.observers.tool.empty()) sent.sandbox.reset();  // it is inside already
  return ask_for<std::vector<Device>>("open", encode(sent));
}

StepFailure Connection::stray_answer() {
  return {Status::failed, "it wrote to a descriptor that is not its own"};
}

void Connection::begin(const std::string& activity) {
  activity_ = activity;
  started_ = polybench_wall_seconds();
  if (std::exchange(is_paused_, false)) process_.value().signal(SIGCONT);
}

std::string Connection::ask(const std::string& step, const std::string& value) {
  channel_.send({step, value});
  begin(activity_of(step));
  std::optional<Message> answer;
  while (!(answer = take_answer())) {
    await_text();
    if (!channel_.read_more()) explain_end();
  }
  if (answer->word == "ok") return answer->value;

  const std::string& word = answer->word;
  if (word == "crashed") try {
      explain_end();
    } catch (StepFailure& failure) {
      failure.outcome.stack = stack_in(answer->value);
      throw;
    }
  if (word != "failed" && word != "skipped" && word != "declined") throw stray_answer();
  Outcome outcome = Outcome::of(word == "failed" ? Status::failed : Status::skipped, "");
  try {
    outcome.reason = decode<std::string>(answer->value);
  } catch (const std::exception&) {
    throw stray_answer();
  }
  if (word == "declined") outcome.notes[declined_note] = "the variant itself skipped this case";
  throw StepFailure(outcome);
}

std::optional<Message> Connection::take_answer() {
  while (const std::optional<std::string> line = channel_.take_line()) {
    if (opening_.ranks == 0) return Message::of(*line);
    if (const std::size_t mark = line->find(rank_answer_mark); mark != std::string::npos)
      return Message::of(line->substr(mark + rank_answer_mark.size()));
    printed_ += *line + "\n";
  }
  return std::nullopt;
}

void Connection::await_text() {
  for (bool has_ended = false; process_ && !process_->wait_for_news(sockets_.own.number());) {
    // A child of its own can hold the socket open after it.
    if (has_ended) explain_end();
    has_ended = process_->status().has_value();
    enforce_terms();
  }
}

int Connection::await_end() {
  for (const Process& process = process_.value();; process.wait_for_news()) {
    if (const std::optional<int> status = process.status()) return *status;
    enforce_terms();
  }
}

void Connection::enforce_terms() {
  take_output();
  const double now = polybench_wall_seconds();
  if (terms.step_seconds > 0 && now > started_ + terms.step_seconds)
    throw StepFailure(Status::failed,
                      fmt::format("timed out: {} took over {:.3g} s (--timeout sets the limit)",
                                  activity_, terms.step_seconds));
  if (!opening_.sandbox || now < next_look_) return;
  next_look_ = now + 1e-3 * milliseconds_between_looks;
  usage();
}

void Connection::await_pause() {
  if (!process_) return;
  const Process& process = *process_;
  while (!process.wait_for_stop()) {
    if (process.status()) explain_end();
    enforce_terms();
  }
  process.signal(SIGSTOP);
  is_paused_ = true;
}

void Connection::close() {
  shutdown(sockets_.own.number(), SHUT_WR);
  begin("ending its process");
  if (!process_) return thread_.join();
  if (const int status = await_end(); status != 0)
    throw StepFailure(Status::failed, cause_of_end(status) + ", when its process was ending");
}

void Connection::explain_end() {
  if (!process_) throw stray_answer();
  const int status = await_end();
  if (!WIFEXITED(status)) throw StepFailure(Status::failed, cause_of_end(status));
  throw StepFailure(Status::failed, opening_.ranks > 0
                                        ? cause_of_end(status) + ", before they had finished"
                                        : fmt::format("it called exit({}) before it had finished",
                                                      WEXITSTATUS(status)));
}

std::string Connection::cause_of_end(int status) const {
  const int code = WEXITSTATUS(status);
  // Launchers pass a rank's signal on as shells do.
  const bool is_passed_on = opening_.ranks > 0 && code > 128 && code < 128 + NSIG;
  if (WIFEXITED(status) && !is_passed_on)
    return fmt::format("{} ended with status {}",
                       opening_.ranks > 0 ? "its ranks or their launcher" : "it", code);
  const int signal = is_passed_on ? code - 128 : WTERMSIG(status);
  if (signal == Watchdog::signal)
    return fmt::format("timed out: one run took over {:.3g} s (--timeout sets the limit)",
                       terms.run_seconds);
  if (signal == SIGKILL) return "killed: it ran out of memory, or ignored its timeout";
  return fmt::format("crashed: {}", strsignal(signal));
}

Usage Connection::usage() const {
  if (!process_) return {};
  const Usage usage = usage_of_session(process_->id());
  if (const std::string excess = terms.limits.exceeded_by(usage); !excess.empty())
    throw StepFailure(Status::failed, excess + " (--no-sandbox lifts this limit)");
  return usage;
}

void Connection::take_output() {
  constexpr int most_reads = 16;
  for (int reads = 0; process_ && reads < most_reads && process_->output().read_into(printed_);)
    reads++;
  const std::size_t most = opening_.observers.empty() ? most_printed_bytes : most_probed_bytes;
  if (printed_.size() > most) printed_.replace(most, std::string::npos, "\n[and more]\n");
}

std::string Connection::take_printed() {
  take_output();
  return std::exchange(printed_, "");
}

}  // namespace polybench
