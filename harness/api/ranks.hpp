// What the harness needs of a back end whose variants run in several processes at once.
#pragma once

#include <span>
#include <string>

#include "harness/api/context.hpp"

namespace polybench {

class Ranks {
 public:
  virtual int rank() const = 0;
  virtual int count() const = 0;
  virtual int count_on_this_host() const = 0;
  /// Of tiles, since this process started.
  virtual double bytes_sent() const = 0;
  /// For a case whose output has at least `extent` rows and columns. It may be a knob.
  virtual Index tile_side(Index extent, Workspace& workspace) const = 0;

  // Every rank must make these calls, in the same order.
  virtual void add_up(std::span<long double> values) = 0;
  virtual double largest(double value) = 0;
  /// The text of the lowest rank whose text is not empty.
  virtual std::string first_text(std::string text) = 0;
  /// Returns on all ranks at once, with their threads ready for a run.
  virtual void line_up() = 0;

 protected:
  ~Ranks() = default;
};

}  // namespace polybench
