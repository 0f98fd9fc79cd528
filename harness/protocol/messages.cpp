#include "harness/protocol/messages.hpp"

#include <fmt/format.h>

#include <sstream>

#include "harness/results/json_forms.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

template <class Value, template <class...> class Template> constexpr bool is_a = false;
template <template <class...> class Template, class... Parts>
constexpr bool is_a<Template<Parts...>, Template> = true;

template <class Value> auto fields_of(Value& value) -> decltype(value.fields()) {
  return value.fields();
}
auto fields_of(Counter& counter) {
  return std::tie(counter.event, counter.threads, counter.reason);
}

/// A struct is the list of its fields. A path is a list of bytes, since it need not be UTF-8.
template <class Value> Json packed(Value& value) {
  if constexpr (requires { fields_of(value); }) {
    return std::apply([](auto&... field) { return Json::array({packed(field)...}); },
                      fields_of(value));
  } else if constexpr (std::is_same_v<Value, fs::path>) {
    return std::vector<char>(value.native().begin(), value.native().end());
  } else if constexpr (is_a<Value, std::optional>) {
    return value ? packed(*value) : Json();
  } else if constexpr (std::is_same_v<Value, Sizes>) {
    return Json(value);  // as pairs, since a formula such as N * N has a name twice
  } else if constexpr (requires { json_of(value); }) {
    return json_of(value);
  } else if constexpr (is_a<Value, std::vector>) {
    Json list = Json::array();
    for (auto& item : value)
      list.push_back(packed(item));
    return list;
  } else {
    return value;
  }
}

void unpack(const Json& json, Sizes& sizes) { json.get_to(sizes); }
void unpack(const Json& json, Device& device) { device = device_from(json); }
void unpack(const Json& json, Ceilings& ceilings) { ceilings = ceilings_from(json); }
/// JSON has null in the place of infinity.
void unpack(const Json& json, double& number) {
  number = json.is_null() ? INFINITY : json.get<double>();
}

template <class Value> void unpack(const Json& json, Value& value) {
  if constexpr (requires { fields_of(value); }) {
    std::size_t place = 0;
    std::apply([&](auto&... field) { (unpack(json.at(place++), field), ...); }, fields_of(value));
  } else if constexpr (std::is_same_v<Value, fs::path>) {
    const auto bytes = json.get<std::vector<char>>();
    value.assign(bytes.begin(), bytes.end());
  } else if constexpr (is_a<Value, std::optional>) {
    if (!json.is_null()) unpack(json, value.emplace());
  } else if constexpr (is_a<Value, std::vector>) {
    for (const Json& item : json)
      unpack(item, value.emplace_back());
  } else {
    json.get_to(value);
  }
}

}  // namespace

template <class Message> std::string encode(Message message) { return text_of(packed(message)); }

template <class Message> Message decode(const std::string& text) {
  Message message{};
  unpack(Json::parse(text), message);
  return message;
}

#define POLYBENCH_MESSAGE(Message)      \
  template std::string encode(Message); \
  template Message decode(const std::string&)
POLYBENCH_MESSAGE(double);
POLYBENCH_MESSAGE(std::string);
POLYBENCH_MESSAGE(std::vector<int>);
POLYBENCH_MESSAGE(std::vector<Device>);
POLYBENCH_MESSAGE(Method);
POLYBENCH_MESSAGE(Sandbox);
POLYBENCH_MESSAGE(Opening);
POLYBENCH_MESSAGE(Loading);
POLYBENCH_MESSAGE(Preparation);
POLYBENCH_MESSAGE(Inspection);
POLYBENCH_MESSAGE(TransferTimes);
POLYBENCH_MESSAGE(MeasuredCeilings);
POLYBENCH_MESSAGE(TestedMemory);

template <> std::string encode(RunOrder message) {
  return fmt::format("{} {:d} {} {}", static_cast<int>(message.clock), message.waits,
                     message.kept_set, message.repeat_milliseconds);
}

template <> RunOrder decode(const std::string& text) {
  RunOrder order;
  int clock = 0;
  std::istringstream(text) >> clock >> order.waits >> order.kept_set >> order.repeat_milliseconds;
  order.clock = static_cast<Clock>(clock);
  return order;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the template sets the signature
template <> std::string encode(RunReport message) {
  char number[64];
  std::snprintf(number, sizeof number, "%a %a", message.seconds, message.blind_seconds);
  std::string text = number;
  for (const std::uint64_t checksum : message.checksums)
    text.append(number, std::snprintf(number, sizeof number, " %lu", checksum));
  return text;
}

template <> RunReport decode(const std::string& text) {
  RunReport report;
  char* rest = nullptr;
  report.seconds = std::strtod(text.c_str(), &rest);
  report.blind_seconds = std::strtod(rest, &rest);
  if (!std::isfinite(report.seconds)) throw std::invalid_argument("it is not a time");
  std::istringstream numbers(rest);
  for (std::uint64_t checksum = 0; numbers >> checksum;)
    report.checksums.push_back(checksum);
  return report;
}

}  // namespace polybench
