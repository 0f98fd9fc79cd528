#include "harness/results/shard.hpp"

#include "harness/results/json_forms.hpp"
#include "harness/support/text.hpp"

namespace polybench {

std::string Shard::Case::name() const {
  const std::map<std::string, Index> sorted(sizes.begin(), sizes.end());
  return join({kernel, type, sizes_text({sorted.begin(), sorted.end()})});
}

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
