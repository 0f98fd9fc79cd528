#include "harness/results/json_forms.hpp"
#include "harness/worker/job.hpp"

namespace polybench {
namespace {

// File names are bytes, which JSON's strings cannot all hold.
Json json_of_path(const std::string& path) { return std::vector<char>(path.begin(), path.end()); }

std::string path_from(const Json& json) {
  const auto bytes = json.get<std::vector<char>>();
  return {bytes.begin(), bytes.end()};
}

Json json_of(const StoredCase& stored) {
  return {
      {"type", stored.type}, {"sizes", polybench::json_of(stored.sizes)}, {"store", stored.store}};
}

StoredCase stored_case_from(const Json& json) {
  return {json.at("type"), sizes_from(json.at("sizes")), json.at("store")};
}

Json json_of(const Method& method) {
  return {{"repeat", method.repeat},
          {"cold_cache", method.cold_cache},
          {"guard_zones", method.guard_zones},
          {"timer", method.timer},
          {"fifo", method.fifo},
          {"memory", method.memory},
          {"counters", method.counters}};
}

Method method_from(const Json& json) {
  return {json.at("repeat"), json.at("cold_cache"), json.at("guard_zones"), json.at("timer"),
          json.at("fifo"),   json.at("memory"),     json.at("counters")};
}

Json json_of(const Task& task) {
  return {{"goal", task.goal},
          {"variant_module", json_of_path(task.variant_module)},
          {"subject", json_of(task.subject)},
          {"gate", task.gate ? json_of(*task.gate) : Json()},
          {"threads", task.threads},
          {"knobs", task.knobs},
          {"timeout_seconds", task.timeout_seconds},
          {"save_folder", json_of_path(task.save_folder)},
          {"ranks", task.ranks},
          {"seed", task.seed},
          {"amount", task.amount}};
}

Task task_from(const Json& json) {
  return {
      json.at("goal"),
      path_from(json.at("variant_module")),
      stored_case_from(json.at("subject")),
      json.at("gate").is_null() ? std::nullopt : std::optional(stored_case_from(json.at("gate"))),
      json.at("threads"),
      json.at("knobs"),
      json.at("timeout_seconds"),
      path_from(json.at("save_folder")),
      json.at("ranks"),
      json.at("seed"),
      json.at("amount")};
}

}  // namespace

std::string encode(const Job& job) {
  Json tasks = Json::array();
  for (const Task& task : job.tasks)
    tasks.push_back(json_of(task));
  return text_of({{"problem_module", json_of_path(job.problem_module)},
                  {"backend_module", json_of_path(job.backend_module)},
                  {"classic", job.classic},
                  {"method", json_of(job.method)},
                  {"device", job.device},
                  {"tasks", tasks}}) +
         "\n";
}

Job decode_job(const std::string& line) {
  const Json json = Json::parse(line);
  Job job{path_from(json.at("problem_module")),
          path_from(json.at("backend_module")),
          json.at("classic"),
          method_from(json.at("method")),
          {}};
  job.device = json.at("device");
  for (const Json& task : json.at("tasks"))
    job.tasks.push_back(task_from(task));
  return job;
}

std::string encode(const Reply& reply) {
  Json devices = Json::array();
  for (const Device& device : reply.devices)
    devices.push_back(polybench::json_of(device));
  return text_of(
             {{"outcome", polybench::json_of(reply.outcome)},
              {"devices", devices},
              {"candidates", reply.outcome.knob_candidates},
              {"stretch", reply.stretch ? Json{reply.stretch->runs, reply.stretch->median_seconds,
                                               reply.stretch->busy}
                                        : Json()},
              {"tested_bytes", reply.tested_bytes},
              {"ceilings", reply.ceilings ? polybench::json_of(*reply.ceilings) : Json()}}) +
         "\n";
}

Reply decode_reply(const std::string& line) {
  const Json json = Json::parse(line);
  Reply reply{outcome_from(json.at("outcome")), {}};
  json.at("candidates").get_to(reply.outcome.knob_candidates);
  for (const Json& device : json.at("devices"))
    reply.devices.push_back(device_from(device));
  if (!json.at("ceilings").is_null()) reply.ceilings = ceilings_from(json.at("ceilings"));
  if (const Json& stretch = json.at("stretch"); !stretch.is_null())
    reply.stretch = {stretch.at(0), stretch.at(1), stretch.at(2)};
  reply.tested_bytes = json.at("tested_bytes");
  return reply;
}

}  // namespace polybench
