#include "harness/classic/baked_sizes.hpp"

#include <algorithm>

#include "harness/classic/classic_copy.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

/// `(void)n` does not count: it only quiets a warning.
bool uses(const Tokens& code, const std::string& name) {
  for (std::size_t at = 1; at < code.size(); at++)
    if (code[at] == name && !(at > 1 && code[at - 2] == "void" && code[at - 1] == ")")) return true;
  return false;
}

/// As in `i < 400`, `i <= 399` or a stencil's `i <= 398`.
bool shows_as_bound(const Tokens& code, Index size) {
  return std::ranges::any_of(std::array{size, size - 1, size - 2},
                             [&](Index bound) { return holds(code, std::to_string(bound)); });
}

/// As in PPCG's `cudaMalloc(&dev_A, (1900) * (2100) * sizeof(double))`.
bool shows_as_extent(const Tokens& code, Index size) {
  return !std::ranges::search(code, Tokens{"(", std::to_string(size), ")", "*"}).empty();
}

bool is_extent(const Signature& signature, const std::string& size) {
  return std::ranges::any_of(signature.slots, [&](const Signature::Slot& slot) {
    return slot.kind == CParameter::array &&
           std::ranges::any_of(slot.extents,
                               [&](const auto& extent) { return extent && extent->name == size; });
  });
}

Sizes own_case(const Description& description, const Binding& binding) {
  Sizes sizes;
  for (const auto& [macro, value] : description.numbers)
    if (const auto meaning = binding.meanings.find(macro);
        value && meaning != binding.meanings.end())
      sizes.emplace_back(meaning->second.name, *value - meaning->second.offset);
  return sizes;
}

std::optional<Index> baked_value(const std::string& size, const Description& description,
                                 const Binding& binding, const Signature& signature,
                                 const Tokens& code) {
  if (binding.constants.contains(size)) return binding.constants.at(size);
  bool is_used = false;
  std::optional<Index> of_macro;
  for (const auto& [name, meaning] : binding.meanings) {
    const auto is_tied = [&, &other = meaning.name](const auto& tie) {
      return tie == std::pair(size, other) || tie == std::pair(other, size);
    };
    if (meaning.name != size && std::ranges::none_of(binding.ties, is_tied)) continue;
    is_used = is_used || uses(code, name);
    if (description.fixed_numbers.contains(name))
      of_macro = description.fixed_numbers.at(name) - meaning.offset;
  }
  if (of_macro && is_extent(signature, size)) return of_macro;
  return is_used ? std::nullopt : std::optional(of_macro.value_or(unknown_size));
}

}  // namespace

Sizes baked_sizes(const Description& description, const Binding& binding,
                  const Signature& signature, std::vector<Sizes> likely) {
  const Tokens code = description.c99_text.code_reached_from(binding.function);
  const bool has_fixed_copies =
      holds(code, "cudaMalloc") && !std::ranges::search(code, Tokens{")", "*", "sizeof"}).empty();
  likely.push_back(own_case(description, binding));

  // The extents of a copy are certain, while a bound may be twice a size. Small numbers are also
  // tile sizes, so the largest case that shows is the one.
  Sizes best;
  std::pair<bool, Index> best_rank = {false, -1};
  const auto consider = [&](const Sizes& guess, bool as_extents) {
    Sizes baked;
    Index sum = 0;
    for (const std::string& size : signature.size_names) {
      std::optional<Index> value = baked_value(size, description, binding, signature, code);
      const auto guessed = std::ranges::find(guess, size, &Sizes::value_type::first);
      const bool is_open = as_extents && is_extent(signature, size);
      if (!guess.empty() && (is_open || value == unknown_size)) {
        if (guessed == guess.end() || !(is_open ? shows_as_extent(code, guessed->second)
                                                : shows_as_bound(code, guessed->second)))
          return;
        sum += (value = guessed->second).value();
      }
      if (value) baked.emplace_back(size, *value);
    }
    if (const std::pair rank(as_extents && sum > 0, sum); rank > best_rank)
      std::tie(best, best_rank) = std::pair(baked, rank);
  };
  consider({}, false);
  for (const Sizes& guess : likely) {
    consider(guess, false);
    if (has_fixed_copies) consider(guess, true);
  }
  return best;
}

}  // namespace polybench
