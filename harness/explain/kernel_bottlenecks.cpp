#include <fmt/format.h>

#include "harness/explain/bottlenecks.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

constexpr double warp_size = 32;

KernelProfile::Test has_opcode(std::vector<std::string> opcodes) {
  return [opcodes = std::move(opcodes)](const ProfiledInstruction& instruction) {
    return std::ranges::count(opcodes, instruction.opcode) > 0;
  };
}

/// Looks at one kernel. The cost of each finding is a share of that kernel's time.
class KernelInspector {
 public:
  KernelInspector(const KernelProfile& kernel, const Examination& examination)
      : kernel_(kernel), examination_(examination), device_(examination.device()) {}

  Findings run() {
    find_small_grid();
    const bool has_whole_warps = !find_small_blocks();
    if (kernel_.instructions.empty()) return findings_;
    if (has_whole_warps) find_divergence();
    find_atomics();
    find_spills();
    find_uncoalesced_accesses();
    find_bank_conflicts();
    find_too_many_loads();
    find_divisions();
    find_idle_tensor_cores();
    find_waiting();
    return findings_;
  }

 private:
  void add(const char* kind, const char* title, std::string evidence, std::string advice,
           Place place, double cost) {
    findings_.push_back({kind, title, "In " + kernel_.work.name + ", " + std::move(evidence),
                         std::move(advice), std::move(place), false, cost});
  }

  double count(std::vector<std::string> opcodes) const {
    return kernel_.sum(KernelProfile::executed, has_opcode(std::move(opcodes)));
  }
  Place line_of(std::vector<std::string> opcodes) const {
    return kernel_.hottest(KernelProfile::executed, has_opcode(std::move(opcodes)));
  }
  Place hottest_line() const { return kernel_.hottest(KernelProfile::samples); }
  double global_accesses() const { return count({"LDG", "STG", "LD", "ST", "LDGSTS"}); }
  bool has_reuse() const {
    return examination_.problem().operations > 2 * examination_.problem().compulsory_bytes;
  }
  double warps_a_block() const { return std::ceil(kernel_.work.threads / warp_size); }
  double multiprocessors() const { return std::stod(device_.details.at("multiprocessors")); }

  void find_small_grid() {
    // With so many warps, a multiprocessor mostly has one that need not wait.
    constexpr double enough_warps = 16;
    const double blocks = kernel_.work.blocks;
    const double filled = std::min(blocks / multiprocessors(),
                                   blocks * warps_a_block() / (enough_warps * multiprocessors()));
    // Many short launches are a loop on the host, which has a finding of its own.
    const bool is_in_loop =
        kernel_.work.count >= 10 && kernel_.work.seconds < 6e-6 * kernel_.work.count;
    if (filled > 0.4 || kernel_.highest_load() > 0.5 || is_in_loop) return;
    add("small-grid", "There are too few threads to fill the GPU",
        fmt::format("a launch has {:.0f} blocks of {} threads. This GPU has {} multiprocessors, "
                    "and each needs about {:.0f} threads to hide the wait for memory.",
                    blocks, kernel_.work.threads, multiprocessors(), enough_warps * warp_size),
        "Share out an inner loop too. For a sum, let many threads each add a part, and then "
        "combine the parts.",
        hottest_line(), 1 - filled);
  }

  bool find_small_blocks() {
    const double used = kernel_.work.threads / (warps_a_block() * warp_size);
    if (used > 0.75) return false;
    add("small-blocks", "The blocks do not fill their warps",
        fmt::format("a block has {} threads. Threads run in warps of 32, so {} of each "
                    "instruction is wasted.",
                    kernel_.work.threads, percent(1 - used)),
        "Give each block 128 or 256 threads.", hottest_line(), 1 - used);
    return true;
  }

  void find_divergence() {
    const char* of_threads = "Predicated-On Thread Instructions Executed";
    const double threads = kernel_.sum(of_threads) / kernel_.sum(KernelProfile::executed);
    if (!(threads < 0.6 * warp_size)) return;
    const auto is_sparse = [&](const ProfiledInstruction& instruction) {
      return instruction.metrics.contains(of_threads) &&
             instruction.metrics.at(of_threads) <
                 0.6 * warp_size * instruction.metrics.at(KernelProfile::executed);
    };
    add("divergence", "The threads of a warp take different ways",
        fmt::format("an instruction runs for only {:.1f} of a warp's 32 threads on average.",
                    threads),
        "Give neighbouring threads the same kind of work, so that a condition or a loop's length "
        "is the same for a whole warp.",
        kernel_.hottest(KernelProfile::executed, is_sparse), 1 - threads / warp_size);
  }

  void find_atomics() {
    const std::vector<std::string> atomics = {"RED", "REDG", "ATOM", "ATOMG", "ATOMS"};
    const double share = count(atomics) / (count(atomics) + global_accesses());
    if (!(share >= 0.15)) return;
    add("atomic", "Atomic updates take much of the time",
        fmt::format("{} of the accesses to memory are atomic. Those to one address run one after "
                    "another.",
                    percent(share)),
        "Add up in a register first, then over the warp with shuffles, and let one thread update "
        "the memory.",
        line_of(atomics), std::min(0.95, 0.6 + share));
  }

  void find_spills() {
    const double local = count({"LDL", "STL"});
    const double share = local / (local + global_accesses() + count({"LDS", "STS"}));
    if (!(share >= 0.2)) return;
    add("spills", "Local variables lie in memory and not in registers",
        fmt::format("{} of the loads and stores are of local memory. A thread has {} registers.",
                    percent(share), kernel_.work.registers),
        "Index a local array only with constants, as an unrolled loop does. If there are too few "
        "registers, keep fewer values in each thread or loosen __launch_bounds__.",
        line_of({"LDL", "STL"}), std::min(0.9, 0.4 + share));
  }

  void find_uncoalesced_accesses() {
    const char* excess = "L2 Theoretical Sectors Global Excessive";
    const double share = kernel_.sum(excess) / kernel_.sum("L2 Theoretical Sectors Global");
    if (!(share >= 0.4)) return;
    add("uncoalesced", "Neighbouring threads do not use neighbouring addresses",
        fmt::format("warps touch {:.1f} times as many 32-byte sectors of global memory as their "
                    "data fills.",
                    1 / (1 - share)),
        "Let threadIdx.x go with the last index of the array, which runs along a row. If a row "
        "belongs to one sum, give it to a whole warp.",
        kernel_.hottest(excess), share);
  }

  void find_bank_conflicts() {
    const char* excess = "L1 Wavefronts Shared Excessive";
    const double share = kernel_.sum(excess) / kernel_.sum("L1 Wavefronts Shared");
    if (!(share >= 0.3) || kernel_.load_of("l1tex__") < 0.3) return;
    add("bank-conflicts", "Threads queue for the banks of shared memory",
        fmt::format("accesses to shared memory take {:.1f} times as many steps as they need.",
                    1 / (1 - share)),
        "Let threadIdx.x go with the last index of the shared array, or make its rows one element "
        "longer.",
        kernel_.hottest(excess), share * std::min(1.0, 0.3 + kernel_.load_of("l1tex__")));
  }

  void find_too_many_loads() {
    const double load = kernel_.load_of("l1tex__"), shared = count({"LDS"});
    const double loads = std::max(shared, count({"LDG", "LD"}));
    const double arithmetic = count({"DFMA", "DADD", "DMUL", "FFMA", "FADD", "FMUL"});
    if (!has_reuse() || load < 0.5 || arithmetic == 0 || loads < 0.5 * arithmetic) return;
    const std::string evidence = fmt::format(
        "there are {:.1f} such loads for each arithmetic instruction, and the L1 cache that serves "
        "them runs at {} of its peak.",
        loads / arithmetic, percent(load));
    if (loads == shared)
      add("shared-loads", "Loads from shared memory are the limit", evidence,
          "Let each thread compute several neighbouring results, and keep the values that they "
          "have in common in registers.",
          line_of({"LDS"}), 0.6 * load);
    else
      add("global-loads", "Each value is loaded from global memory by many threads", evidence,
          "Let a block copy a tile to shared memory once, and compute from there.",
          line_of({"LDG", "LD"}), 0.6 * load);
  }

  // A division or a square root starts from one such estimate, and refines it in a dozen steps.
  void find_divisions() {
    constexpr double instructions_each = 12;
    const double share = instructions_each * count({"MUFU"}) / kernel_.sum(KernelProfile::executed);
    if (!(share >= 0.3) || kernel_.load_of("sm__") < 0.4) return;
    add("division", "Divisions or mathematical functions take much of the time",
        fmt::format(
            "one instruction in {:.0f} starts a division, a root or the like. Each of those "
            "takes a dozen instructions or more.",
            instructions_each / share),
        "Compute the reciprocal once, and multiply by it. For an index, use a grid of two "
        "dimensions in place of / and %.",
        line_of({"MUFU"}), std::min(0.8, 0.3 + share));
  }

  void find_idle_tensor_cores() {
    const bool has_them =
        has_part(" " + device_.details.at("compute_capability"), {" 8.0", " 9.0", " 10.0"});
    const double share = count({"DFMA"}) / kernel_.sum(KernelProfile::executed);
    if (!has_them || examination_.problem().instructions > 0 || !has_reuse() || !(share >= 0.4))
      return;
    add("no-tensor-cores", "The tensor cores are idle",
        fmt::format("{} of the instructions are plain multiply-adds of doubles. This GPU's tensor "
                    "cores have twice their peak, with the same precision.",
                    percent(share)),
        "Multiply small matrices with mma.sync or nvcuda::wmma.", line_of({"DFMA"}), 0.45);
  }

  void find_waiting() {
    const double all = kernel_.sum(KernelProfile::samples), load = kernel_.highest_load();
    if (all == 0 || load > 0.6) return;
    if (const double share = kernel_.sum("stall_barrier") / all; share >= 0.4)
      add("barriers", "Warps wait for each other at __syncthreads",
          fmt::format("warps spend {} of their time at a barrier.", percent(share)),
          "Give all threads work between two barriers, and more of it. Within a warp, shuffles "
          "need no barrier.",
          kernel_.hottest("stall_barrier"), 0.8 * share);

    const double possible = kernel_.metric("sm__maximum_warps_per_active_cycle_pct") / 100;
    const double by_registers = kernel_.metric("launch__occupancy_limit_registers");
    const double by_memory = kernel_.metric("launch__occupancy_limit_shared_mem");
    if (const double resident = std::min(by_registers, by_memory);
        possible <= 0.25 && kernel_.work.blocks > resident * multiprocessors())
      return add(
          "occupancy", "Too few warps fit on a multiprocessor",
          fmt::format("{} leave room for only {} of the warps that a multiprocessor can "
                      "hold, and no unit runs at more than {} of its peak.",
                      by_memory < by_registers
                          ? bytes_text(kernel_.work.shared_bytes) + " of shared memory a block"
                          : fmt::format("{} registers a thread", kernel_.work.registers),
                      percent(possible), percent(load)),
          by_memory < by_registers
              ? "Use less shared memory, or let more threads share it."
              : "Keep fewer values in each thread, or set a limit with __launch_bounds__.",
          hottest_line(), (1 - load) * (1 - 2.5 * possible));
    if (const double share = kernel_.sum("stall_long_sb") / all; share >= 0.5)
      add("latency", "Threads wait for each load before they start the next",
          fmt::format("warps spend {} of their time waiting for memory, and no unit runs at more "
                      "than {} of its peak.",
                      percent(share), percent(load)),
          "Let each thread start several loads before it uses the first, as an unrolled loop does.",
          kernel_.hottest("stall_long_sb"), 0.35 * share * (1 - load));
  }

  const KernelProfile& kernel_;
  const Examination& examination_;
  Device device_;
  Findings findings_;
};

/// Of the whole run, since each kernel alone may read its data only once.
void find_refetching(const GpuProfile& profile, const Problem& problem, Findings& findings) {
  double bytes = 0, weight = 0;
  for (const KernelProfile& kernel : profile.kernels) {
    // The first launch stands for the others, in proportion to their times.
    const double seconds = 1e-9 * kernel.metric("gpu__time_duration.sum");
    if (seconds == 0) continue;
    bytes += (kernel.metric("l1tex__m_xbar2l1tex_read_bytes.sum") +
              kernel.metric("l1tex__m_l1tex2xbar_write_bytes.sum")) *
             std::min(kernel.work.count, 2 * kernel.work.seconds / seconds);
    weight += kernel.share * std::max(kernel.load_of("lts__"), kernel.load_of("gpu__dram_"));
  }
  // Half-used sectors and local memory add to that traffic too, and they are the cause then.
  for (const Finding& finding : findings)
    if (finding.kind == "uncoalesced" || finding.kind == "spills") weight *= 1 - finding.cost;
  const double ratio = bytes / problem.compulsory_bytes;
  if (!(ratio >= 1.7) || weight < 0.25) return;
  findings.push_back(
      {"refetch", "The same data is fetched again and again",
       fmt::format(
           "The kernels move about {} between the multiprocessors and the L2 cache. That is "
           "{:.1f} times the {} that must be read and written.",
           bytes_text(bytes), ratio, bytes_text(problem.compulsory_bytes)),
       "Do more with the data while a block holds it in shared memory or registers: join two "
       "kernels that read the same array, or take a tile through several time steps.",
       profile.kernels.front().hottest(KernelProfile::samples), false, weight * (1 - 1 / ratio)});
}

}  // namespace

void find_kernel_bottlenecks(const GpuProfile& profile, const Examination& examination,
                             Findings& findings) {
  // The kernels come longest first, and the first that has a bottleneck gives the evidence.
  Findings merged;
  for (const KernelProfile& kernel : profile.kernels)
    for (Finding& finding : KernelInspector(kernel, examination).run()) {
      finding.cost *= kernel.share;
      const auto known = std::ranges::find(merged, finding.kind, &Finding::kind);
      if (known == merged.end())
        merged.push_back(finding);
      else
        known->cost += finding.cost;
    }
  std::ranges::copy_if(merged, std::back_inserter(findings),
                       [](const Finding& finding) { return finding.cost >= 0.08; });
  find_refetching(profile, examination.problem(), findings);
}

}  // namespace polybench
