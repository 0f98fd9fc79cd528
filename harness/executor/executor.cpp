#include "harness/executor/executor.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdlib>

#include "harness/api/variant.hpp"
#include "harness/executor/ceilings.hpp"
#include "harness/executor/crash_reporter.hpp"
#include "harness/executor/host_arrays_backend.hpp"
#include "harness/executor/memory_test.hpp"
#include "harness/executor/prepared_case.hpp"
#include "harness/executor/probe_hooks.hpp"
#include "harness/executor/script.hpp"
#include "harness/protocol/channel.hpp"
#include "harness/support/host.hpp"
#include "harness/support/module.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

/// Pins OpenMP's threads unless the user has a say, and tells how. The runtime reads the
/// environment when it is loaded, and keeps even the threads that it starts later in their places.
std::string choose_pinning() {
  std::vector<std::string> settings;
  for (const char* name : {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"})
    if (const char* value = std::getenv(name))
      settings.push_back(fmt::format("{}={}", name, value));
  if (!settings.empty()) return join(settings, " ");
  setenv("OMP_PROC_BIND", has_cpu_quota() ? "false" : "close", 1);
  if (!has_cpu_quota()) setenv("OMP_PLACES", "cores", 1);
  return choose_pinning();
}

// Lazily, since a CPU back end borrows the OpenMP runtime that the variant will bring. Globally,
// since it may take the variant's marks of phases.
std::unique_ptr<Backend> load_backend(const std::filesystem::path& module) {
  return std::unique_ptr<Backend>(
      Module(module, RTLD_LAZY | RTLD_GLOBAL).get<BackendEntry>("polybench_backend")());
}

class Server {
 public:
  // A script's libraries start threads of their own, which would all inherit a pinned one's CPU.
  Server(int socket, Script* script)
      : socket_(socket),
        channel_(socket),
        script_(script),
        pinning_(script ? "" : choose_pinning()) {
    usable_cpus();  // counted now, before OpenMP pins this thread to one of them
  }

  void serve() {
    while (const std::optional<std::string> line = channel_.next_line()) {
      const Message step = Message::of(*line);
      const Message answer = answer_of([&] { return take(step); });
      // A run that ends well has sent its own answer.
      if (step.word != "run" || answer.word != "ok") channel_.send(answer);
    }
  }

 private:
  std::string take(const Message& step) {
    const auto& [word, value] = step;
    if (word == "open") return encode(open(decode<Opening>(value)));
    if (word == "inspect") return encode(inspect());
    if (word == "counters") return encode<double>(case_.value().plan_counters());
    if (word == "transfers") return encode(case_.value().time_transfers());
    if (word == "ceilings") return encode(find_ceilings());
    if (word == "test_memory") return encode(test_memory(started(), decode<double>(value)));
    if (word == "load") load(decode<Loading>(value));
    if (word == "prepare") prepare(decode<Preparation>(value));
    if (word == "run") run(decode<RunOrder>(value));
    if (word == "fetch") case_.value().fetch(decode<std::vector<int>>(value));
    return "";
  }

  std::vector<Device> open(const Opening& opening) {
    opening_ = opening;
    if (opening.sandbox) enter_sandbox(*opening.sandbox);
    setenv("OMP_NUM_THREADS", std::to_string(opening.threads).c_str(), 1);
    if (script_) script_->take("open", fmt::format("{} {}", opening.threads, opening.device));
    backend_ = load_backend(opening.backend_module);
    if (opening.host_module)
      backend_ = std::make_unique<HostArraysBackend>(load_backend(*opening.host_module),
                                                     std::move(backend_));
    if (opening.device > 0) backend_->choose(opening.device);
    is_paused_between_ = opening.is_own_process && backend_->device().is_host();
    if (!backend_->device().is_integrated() && usable_cpus() >= 4) channel_.stay_awake();
    return backend_->devices();
  }

  void load(const Loading& loading) {
    if (script_) {
      script_->backend = &started();
      script_->take("load");
      has_loaded_script_ = true;
      return;
    }
    if (const char* policy = std::getenv("OMP_TARGET_OFFLOAD");
        loading.offloads_to_gpu && policy && same_name(policy, "disabled"))
      throw Unavailable("OMP_TARGET_OFFLOAD is DISABLED, so it would run on the host");
    variant_.emplace(loading.module, RTLD_NOW | RTLD_GLOBAL);
    is_classic_ = loading.classic;
    if (loading.reports_crashes) report_crashes(socket_, variant_->address());
    offloads_ = loading.offloads_to_gpu;
    if (offloads_) start_offload(*variant_);
  }

  // The back end comes first, so that the variant's runtime finds its context and shares it.
  void start_offload(const Module& module) {
    started();
    if (module.get<int(int)>("polybench_start_offload")(opening_.device) == 0)
      throw Unavailable(
          "its compiler's runtime finds no GPU that it has code for: GCC's needs the package "
          "libgomp-plugin-nvptx1");
  }

  Backend& started() {
    backend_->start(opening_.threads);
    return *backend_;
  }

  PreparedCase::Code code_for(ElementType type) const {
    if (!variant_) return {};
    if (is_classic_) {
      const ClassicKernel kernel =
          variant_->get<const ClassicKernel>(std::string("polybench_classic_") + name_of(type));
      return {[kernel](const Problem& problem, Workspace&) { problem.call_classic(kernel); }, true};
    }
    VariantEntry* entry = &variant_->get<VariantEntry>("polybench_variant");
    return {[entry, type](const Problem& problem, Workspace& workspace) {
      entry(type, problem.views.get(), workspace);
    }};
  }

  void prepare(const Preparation& preparation) {
    case_.reset();
    PreparedCase::Code code =
        has_loaded_script_ ? script_->code_for(preparation.sizes) : code_for(preparation.type);
    if (variant_) code = with_probe(code, variant_->address());
    code.waits_for_launches = offloads_;
    case_.emplace(started(), opening_, code, preparation);
  }

  void run(const RunOrder& order) {
    // The judge could stop this process too, but might first have to wait for a CPU.
    const auto answer_and_pause = [&](const std::string& value) {
      channel_.send({"ok", value});
      if (is_paused_between_ && order.waits) kill(0, SIGSTOP);
    };
    case_.value().run(order, {[&] {
                                answer_and_pause("");
                                return std::stoul(Message::of(channel_.next_line().value()).value);
                              },
                              [&](const RunReport& report) { answer_and_pause(encode(report)); }});
  }

  Inspection inspect() const {
    Inspection inspection = case_.value().inspect();
    if (script_)
      script_->describe_in(inspection);
    else if (backend_->device().threaded)
      inspection.notes["pinning"] = pinning_;
    return inspection;
  }

  MeasuredCeilings find_ceilings() {
    CeilingProbe probe;
    probe.backend = &started();
    variant_.value().get<CeilingProbeEntry>("polybench_ceiling_probe")(probe);
    return measure_ceilings(*backend_, probe);
  }

  int socket_;
  Channel channel_;
  Script* script_;
  std::string pinning_;
  Opening opening_;
  bool is_paused_between_ = false, is_classic_ = false, offloads_ = false,
       has_loaded_script_ = false;
  std::optional<Module> variant_;
  std::unique_ptr<Backend> backend_;
  std::optional<PreparedCase> case_;
};

}  // namespace

void serve_judge(int socket, Script* script) { Server(socket, script).serve(); }

int executor_main(int socket) {
  // Unbuffered, so that what a variant printed before it crashed is not lost.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  serve_judge(socket, nullptr);
  return 0;
}

}  // namespace polybench
