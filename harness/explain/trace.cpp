#include "harness/explain/trace.hpp"

#include <sstream>

#include "harness/catalog/source_places.hpp"

namespace polybench {
namespace {

constexpr const char* tracing_flags =
    "-O1 -w -fsanitize=kernel-address --param=asan-instrumentation-with-call-threshold=0 "
    "--param=asan-stack=0 --param=asan-globals=0 -Wl,--warn-unresolved-symbols";

void add_site(std::istream& words, const Place& place, std::vector<Trace::Stream>& streams) {
  Trace::Stream site{place, ""};
  words >> site.is_store >> site.count >> site.bytes >> site.jumps >> site.stride >>
      site.l1_misses >> site.l2_misses >> site.handovers >> site.array;
  const auto stream = std::ranges::find_if(streams, [&](const Trace::Stream& known) {
    return known.place == place && known.array == site.array && known.is_store == site.is_store;
  });
  if (stream == streams.end()) return streams.push_back(site);
  if (site.jumps > stream->jumps) stream->stride = site.stride;
  using Stream = Trace::Stream;
  for (const auto total : {&Stream::count, &Stream::bytes, &Stream::jumps, &Stream::l1_misses,
                           &Stream::l2_misses, &Stream::handovers})
    *stream.*total += site.*total;
}

}  // namespace

Trace Trace::of(Examination& examination) {
  const Variant build = examination.build(tracing_flags, Examination::Compiler::gcc);
  if (!build.usable()) return {};
  const std::vector<std::string> lines =
      probe_lines(examination.observe(build, {{probe_library("tracer.cpp")}}).printed);
  std::set<Address> addresses;
  for (const std::string& line : lines)
    addresses.insert(std::strtoull(line.substr(line.find(' ') + 1).c_str(), nullptr, 10));
  std::map<Address, Place> places = places_of(addresses, build);

  Trace trace;
  for (const std::string& line : lines) {
    std::istringstream words(line);
    std::string kind;
    Address address = 0;
    if (words >> kind; kind == "trace") words >> trace.is_whole >> trace.l2_bytes;
    if (!(words >> address)) continue;
    if (kind == "site") add_site(words, places[address], trace.streams);
    std::optional<Event>& event = kind == "unset" ? trace.unset_load : trace.stray_access;
    if ((kind != "unset" && kind != "stray") || event) continue;
    event = {places[address], ""};
    words >> event->index >> event->array;
  }
  return trace;
}

}  // namespace polybench
