#include "harness/results/derived.hpp"
#include "harness/results/json_forms.hpp"
#include "harness/results/limit.hpp"
#include "harness/support/files.hpp"

namespace polybench {
namespace {

constexpr std::pair<const char*, std::optional<Timing> Outcome::*> timings[] = {
    {"seconds", &Outcome::seconds},
    {"device_seconds", &Outcome::device_seconds},
    {"copy_in_seconds", &Outcome::copy_in_seconds},
    {"copy_out_seconds", &Outcome::copy_out_seconds}};

constexpr std::pair<const char*, std::string Outcome::*> conditions[] = {
    {"timer", &Outcome::timer},
    {"scheduling", &Outcome::scheduling},
    {"memory", &Outcome::memory},
    {"secret", &Outcome::secret}};

constexpr std::pair<const char*, std::optional<double> Outcome::*> byte_counts[] = {
    {"bytes_sent", &Outcome::bytes_sent}, {"rank_memory_bytes", &Outcome::rank_memory_bytes}};

Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

Json json_of(const Timing& timing) {
  Json json = {{"median", timing.median},
               {"low", or_null(timing.low)},
               {"high", or_null(timing.high)},
               {"samples", timing.samples}};
  if (!timing.blocks.empty()) json["blocks"] = timing.blocks;
  return json;
}

Json json_of(const std::vector<Counter>& counters) {
  Json json;
  for (const Counter& counter : counters) {
    Json& entry = json[counter.event];
    if (counter.reason.empty())
      entry = {{"total", counter.total()}, {"threads", counter.threads}};
    else
      entry["reason"] = counter.reason;
  }
  return json;
}

std::vector<Counter> counters_from(const Json& json) {
  std::vector<Counter> counters;
  for (const auto& entry : json.items()) {
    Counter& counter = counters.emplace_back();
    counter.event = entry.key();
    counter.reason = entry.value().value("reason", "");
    if (counter.reason.empty()) entry.value().at("threads").get_to(counter.threads);
  }
  return counters;
}

}  // namespace

Json json_of(const Result& result) {
  Json json = {{"kernel", result.kernel},
               {"variant", result.variant},
               {"type", name_of(result.type)},
               {"dataset", result.dataset.empty() ? Json() : Json(result.dataset)},
               {"sizes", json_of(result.sizes)},
               {"seed", result.seed},
               {"threads", result.threads > 0 ? Json(result.threads) : Json()},
               {"backend", result.backend},
               {"device", result.device},
               {"compiled_with", result.compiled_with},
               {"provenance", result.provenance},
               {"cache", result.cold_cache ? "cold" : "warm"},
               {"operations", result.operations},
               {"compulsory_bytes", result.compulsory_bytes},
               {"tolerance", result.tolerance}};
  if (result.instructions > 0) json["instructions"] = result.instructions;
  if (!result.toolchain.empty()) json["toolchain"] = result.toolchain;
  if (!result.compiler_version.empty()) json["compiler_version"] = result.compiler_version;
  if (!result.tuned.empty()) json["tuned"] = result.tuned;
  if (result.ranks > 0) json["ranks"] = result.ranks;
  json.update(json_of(result.outcome));
  if (const auto seconds = result.outcome.end_to_end_seconds())
    json["end_to_end_seconds"] = *seconds;
  return json;
}

Json json_of(const Machine& machine) {
  Json devices = Json::object(), ceilings = Json::object();
  if (const Ceilings* of_cpu = ceilings_of(machine, "")) ceilings["cpu"] = json_of(*of_cpu);
  for (const auto& [backend, device] : machine.devices) {
    devices[backend] = json_of(device);
    if (const Ceilings* of_gpu = ceilings_of(machine, backend))
      ceilings[backend] = json_of(*of_gpu);
  }
  Json json = {{"cpu", machine.cpu},
               {"cpus", machine.cpus},
               {"caches", machine.cache_bytes},
               {"memory_bytes", machine.memory_bytes},
               {"system", machine.system},
               {"gpus", devices},
               {"compilers", machine.compilers},
               {"flags", machine.flags},
               {"revision", machine.revision},
               {"ceilings", ceilings}};
  if (!machine.node.empty()) json["node"] = machine.node;
  return json;
}

Machine machine_from(const Json& json) {
  const auto part = [&](const char* name) { return json.value(name, Json::object()); };
  Machine machine{json.at("cpu"),
                  json.value("system", ""),
                  json.value("revision", ""),
                  json.value("node", ""),
                  json.value("cpus", 1),
                  json.value("memory_bytes", 0.0),
                  part("caches"),
                  {},
                  part("compilers"),
                  part("flags"),
                  {}};
  for (const auto& [backend, gpu] : part("gpus").get<std::map<std::string, Json>>())
    machine.devices[backend] = device_from(gpu);
  for (const auto& [backend, ceilings] : part("ceilings").get<std::map<std::string, Json>>())
    machine.known_ceilings[ceilings_key(machine, backend)] = ceilings_from(ceilings);
  return machine;
}

Json json_of(const Ceilings& ceilings) {
  Json json = {{"bytes_per_second", ceilings.bytes_per_second}};
  for (const auto& [type, rate] : ceilings.operations_per_second)
    json["operations_per_second"][type] = rate;
  json["latency_seconds"] = ceilings.latency_seconds;
  if (const auto& rate = ceilings.double_without_tensor_cores)
    json["double_without_tensor_cores"] = *rate;
  return json;
}

Ceilings ceilings_from(const Json& json) {
  const auto within = [](const Json& number, double least, double most) {
    if (!number.is_number() || number < least || number > most)
      throw std::runtime_error("one of its figures is impossible");
    return number.get<double>();
  };
  Ceilings ceilings;
  ceilings.bytes_per_second = within(json.at("bytes_per_second"), 1, 1e30);
  const Json& peaks = json.at("operations_per_second");
  for (const ElementType type : case_types)
    if (type != ElementType::float64 || peaks.contains(name_of(type)))
      ceilings.operations_per_second[name_of(type)] = within(peaks.at(name_of(type)), 1, 1e30);
  ceilings.latency_seconds = within(json.at("latency_seconds"), 0, 1e3);
  if (json.contains("double_without_tensor_cores"))
    ceilings.double_without_tensor_cores = within(json.at("double_without_tensor_cores"), 1, 1e30);
  return ceilings;
}

std::string text_of(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json read_small_json(const std::filesystem::path& file) {
  if (!is_regular_file(file) || file_size(file) > 1 << 20)
    throw std::runtime_error("it is not a plain file of at most 1 MiB");
  // The library copies values by recursion, so deep nesting would overflow the stack.
  return Json::parse(read_file(file), [](int depth, Json::parse_event_t, const Json&) {
    if (depth > 8) throw std::runtime_error("it is damaged");
    return true;
  });
}

Json json_of(const Sizes& sizes) {
  Json json = Json::object();
  for (const auto& [name, value] : sizes)
    json[name] = value;
  return json;
}

Sizes sizes_from(const Json& json) {
  Sizes sizes;
  for (const auto& size : json.items())
    sizes.emplace_back(size.key(), size.value().get<Index>());
  return sizes;
}

Json json_of(const Device& device) {
  Json json = {
      {"name", device.name}, {"memory_bytes", device.memory_bytes}, {"threaded", device.threaded}};
  if (device.has_ranks()) json["most_threads_a_rank"] = device.most_threads_a_rank;
  json.update(Json(device.details));
  return json;
}

Device device_from(const Json& json) {
  Device device{json.at("name"),
                json.at("memory_bytes"),
                json.at("threaded"),
                {},
                json.value("most_threads_a_rank", 0)};
  for (const auto& detail : json.items())
    if (detail.key() != "name" && detail.value().is_string())
      device.details[detail.key()] = detail.value();
  return device;
}

Json json_of(const Outcome& outcome) {
  // JSON has no infinity, so the error of a result that is not finite is null.
  Json json = {{"status", name_of(outcome.status)},
               {"reason", outcome.reason},
               {"reference", outcome.reference},
               {"error", or_null(outcome.error)},
               {"knobs", outcome.knobs},
               {"notes", outcome.notes}};
  if (!outcome.printed.empty()) json["printed"] = outcome.printed;
  for (const auto& [name, member] : timings)
    if (const auto& timing = outcome.*member) json[name] = json_of(*timing);
  for (const auto& [name, member] : conditions)
    if (!(outcome.*member).empty()) json[name] = outcome.*member;
  for (const auto& [name, member] : byte_counts)
    if (const auto& bytes = outcome.*member) json[name] = std::llround(*bytes);
  if (outcome.slack_seconds) json["slack_seconds"] = *outcome.slack_seconds;
  if (const auto cycles = outcome.cycles()) {
    json["cycles"] = *cycles;
    json["cycles_per_second"] = or_null(outcome.cycles_per_second);
  }
  if (!outcome.counters.empty()) {
    json["counters"] = json_of(outcome.counters);
    Json& derived = json["derived"] = Json::object();
    for (const auto& [name, value] : derived_figures(outcome.counters))
      derived[name] = value;
  }
  return json;
}

Outcome outcome_from(const Json& json) {
  Outcome outcome;
  for (const Status status : {Status::ok, Status::wrong, Status::failed, Status::skipped})
    if (json.at("status") == name_of(status)) outcome.status = status;
  json.at("reason").get_to(outcome.reason);
  if (!json.at("error").is_null()) outcome.error = json.at("error").get<double>();
  json.at("knobs").get_to(outcome.knobs);
  json.at("notes").get_to(outcome.notes);
  outcome.printed = json.value("printed", "");
  for (const auto& [name, member] : timings)
    if (json.contains(name))
      outcome.*member =
          summarize(json.at(name).at("samples"), json.at(name).value("blocks", std::vector<int>()));
  for (const auto& [name, member] : conditions)
    outcome.*member = json.value(name, "");
  for (const auto& [name, member] : byte_counts)
    if (json.contains(name)) outcome.*member = json.at(name).get<double>();
  if (json.contains("slack_seconds"))
    outcome.slack_seconds = json.at("slack_seconds").get<double>();
  if (json.contains("cycles_per_second"))
    outcome.cycles_per_second = json.at("cycles_per_second").get<double>();
  if (json.contains("counters")) outcome.counters = counters_from(json.at("counters"));
  return outcome;
}

}  // namespace polybench
