#include <fmt/format.h>

#include "harness/cli/command.hpp"
#include "harness/judge/references.hpp"
#include "harness/results/columns.hpp"
#include "harness/results/formats.hpp"
#include "harness/results/json_forms.hpp"
#include "harness/support/text.hpp"
#include "polybench.h"

namespace polybench {
namespace {

/// The default first.
std::vector<std::string> type_names(const Kernel& kernel) {
  const ElementType usual = kernel.header().default_type;
  std::vector<std::string> names = {name_of(usual)};
  for (const ElementType type : case_types)
    if (type != usual && kernel.has_type(type)) names.emplace_back(name_of(type));
  return names;
}

std::vector<std::string> variant_names(const std::vector<Variant>& variants) {
  std::vector<std::string> names(variants.size());
  std::ranges::transform(variants, names.begin(), &Variant::name);
  return names;
}

std::string as_json(const std::vector<Kernel>& kernels) {
  Json list = Json::array();
  for (const Kernel& kernel : kernels) {
    Json datasets;
    for (const char* dataset : dataset_names)
      datasets[dataset] = json_of(kernel.header().sizes_of(dataset));
    list.push_back({{"kernel", kernel.name()},
                    {"folder", kernel.folder().string()},
                    {"types", type_names(kernel)},
                    {"variants", variant_names(kernel.variants())},
                    {"python_variants", variant_names(kernel.scripts())},
                    {"datasets", datasets}});
  }
  return text_of({{"kernels", list}}, 1) + "\n";
}

std::string as_csv(const std::vector<Kernel>& kernels) {
  std::string text = "kernel,folder,types,variants";
  for (const char* dataset : dataset_names)
    text += fmt::format(",{}", dataset);
  for (const Kernel& kernel : kernels) {
    text += fmt::format("\n{},{},{},{}", csv_text(kernel.name()), csv_text(kernel.folder()),
                        join(type_names(kernel), " "),
                        csv_text(join(variant_names(kernel.variants()), " ")));
    for (const Sizes& sizes : kernel.header().datasets)
      text += "," + sizes_text(sizes);
  }
  return text + "\n";
}

std::string as_table(const std::vector<Kernel>& kernels) {
  Columns table(5);
  table.add_row({"kernel", "category", "types", "sizes at LARGE", "variants"});
  for (const Kernel& kernel : kernels)
    table.add_row({kernel.name(), kernel.folder().parent_path(), join(type_names(kernel), " "),
                   sizes_text(kernel.header().sizes_of("LARGE")),
                   join(variant_names(kernel.variants()), " ")});
  if (kernels.size() != 1) return table.text();

  Columns datasets(2);
  for (const char* dataset : dataset_names)
    datasets.add_row({dataset, sizes_text(kernels.front().header().sizes_of(dataset))});
  const std::string scripts = join(variant_names(kernels.front().scripts()), " ");
  return table.text() + "\n" + datasets.text() +
         (scripts.empty() ? "" : "\nIn Python, when you name them: " + scripts + "\n");
}

std::string fingerprints(const std::vector<Kernel>& kernels) {
  const Request defaults;
  Devices devices;
  std::string text;
  for (const Kernel& kernel : kernels)
    if (kernel.is_built()) {
      const Batch batch{kernel, kernel.header().default_type, {}, {}, {kernel.reference()}};
      text += fmt::format("{}: d.fingerprint({:.12g});\n", kernel.name(),
                          References(batch, defaults, devices).compute_fingerprint());
    }
  return text;
}

ExitStatus list_counters(const std::string& format) {
  using Events = std::vector<std::pair<std::string, std::string>>;
  Events events;
  const auto keep = [](const char* event, const char* description, void* list) {
    static_cast<Events*>(list)->emplace_back(event, description);
  };
  if (const int count = polybench_counters_list(keep, &events); count <= 0) {
    warn(fmt::format("nothing can be counted here: {}",
                     count < 0 ? polybench_counters_reason()
                               : "PAPI finds no event; see /proc/sys/kernel/perf_event_paranoid"));
    return nothing_can_run;
  }
  Json json = Json::array();
  std::string csv = "event,description\n";
  Columns table(2);
  table.add_row({"event", "description"});
  for (const auto& [event, description] : events) {
    json.push_back({{"event", event}, {"description", description}});
    csv += fmt::format("{},{}\n", csv_text(event), csv_text(description));
    table.add_row({event, description});
  }
  fmt::print("{}", format == "json"  ? text_of({{"counters", json}}, 1) + "\n"
                   : format == "csv" ? csv
                                     : table.text());
  return all_right;
}

struct ListRequest {
  std::vector<std::string> kernels;
  std::string format;
  bool fingerprints = false, counters = false;
};

ExitStatus print_list(const ListRequest& request) {
  const std::string format = request.format.empty()
                                 ? "table"
                                 : match_name("format", request.format, {"table", "json", "csv"});
  if (request.counters) return list_counters(format);
  const std::vector<Kernel> kernels = select_kernels(request.kernels);
  fmt::print("{}", request.fingerprints ? fingerprints(kernels)
                   : format == "json"   ? as_json(kernels)
                   : format == "csv"    ? as_csv(kernels)
                                        : as_table(kernels));
  return all_right;
}

Command::Action set_up_list(CLI::App& options) {
  auto request = std::make_shared<ListRequest>();
  options.add_option("kernels", request->kernels, "Kernels or categories")->type_name("NAME");
  options.add_option("--format", request->format, "By default a table")
      ->type_name("table|json|csv");
  options.add_flag("--fingerprints", request->fingerprints,
                   "Print the line that each problem.hpp needs");
  options.add_flag("--counters", request->counters, "Show the events that can be counted here")
      ->excludes("kernels", "--fingerprints");
  return [=] { return print_list(*request); };
}

const RegisteredCommand list_command({"list", "Show the kernels, their sizes and their variants",
                                      30, set_up_list});

}  // namespace
}  // namespace polybench
