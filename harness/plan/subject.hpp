#pragma once

#include "harness/plan/plan.hpp"
#include "harness/plan/teams.hpp"
#include "harness/protocol/observers.hpp"

namespace polybench {

/// One variant on one case of a batch, with all the choices made. It gives one result.
struct Subject {
  /// As it is built for that case.
  const Variant* variant = nullptr;
  Devices::Found found = {};
  std::size_t case_number = 0;
  Team team = {};
  KnobSettings knobs = {};
  /// Those of `knobs` that came from the tuning store.
  KnobSettings tuned = {};
  /// It may meet an input set again, and its own clock is believed.
  bool is_trusted = false;
  /// It is compared with one other subject, in as many turns as that takes.
  bool has_partner = false;
  /// Where its outputs are saved, if anywhere.
  std::filesystem::path save_folder = {};
  /// If set, it gets the time of each right run in place of a result's samples, and the runs go on
  /// for as long as it returns true.
  std::function<bool(double seconds)> after_run = {};
  Observers observers = {};

  /// A classic function that makes no copies has its arrays on the host and the device alike.
  bool needs_managed_memory() const { return variant->manifest.classic && !found.device.is_host(); }
};

/// The variant as it is built for one case, which may not be usable.
const Variant& built_for(const Batch& batch, const Variant& variant, std::size_t case_number);

/// With the stored tuning, where the request allows it, for the knobs that are not given.
Subject make_subject(const Batch& batch, const Variant& variant, std::size_t case_number,
                     const Devices::Found& found, Team team, const KnobSettings& knobs,
                     const Request& request);

bool is_trusted(const Variant& variant, const Request& request);
bool is_confined(const Variant& variant, const Request& request);

}  // namespace polybench
