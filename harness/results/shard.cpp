#include "harness/results/shard.hpp"

#include "harness/results/json_forms.hpp"
#include "harness/support/text.hpp"

namespace polybench {

std::string Shard::Case::name() const { return join({kernel, type, sorted_sizes_text(sizes)}); }

Json json_of(const Shard& shard) {
  Json cases = Json::array();
  for (const Shard::Case& planned : shard.cases)
    cases.push_back({{"number", planned.number},
                     {"kernel", planned.kernel},
                     {"type", planned.type},
                     {"sizes", json_of(planned.sizes)},
                     {"variants", planned.variants}});
  return {{"number", shard.number},
          {"of", shard.of},
          {"sweep", shard.sweep},
          {"finished", shard.finished},
          {"cases", cases}};
}

Shard shard_from(const Json& json) {
  Shard shard{json.at("number"), json.at("of"), json.at("sweep"), {}, json.at("finished")};
  if (shard.number < 1 || shard.number > shard.of || shard.of > most_shards)
    throw std::runtime_error("the number of its shard is impossible");
  for (const Json& planned : json.at("cases"))
    shard.cases.push_back({planned.at("number"), planned.at("kernel"), planned.at("type"),
                           sizes_from(planned.at("sizes")), planned.at("variants")});
  return shard;
}

}  // namespace polybench
