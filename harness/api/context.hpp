// What a variant may ask of the harness. The first run of a case is not timed, and whatever is set
// up in it is handed back at no cost in the later runs, in the order of the calls.
#pragma once

#include <cstddef>
#include <initializer_list>

#include "harness/api/element_type.hpp"
#include "harness/api/tiles.hpp"
#include "harness/api/view.hpp"

namespace polybench {

/// The harness's side of `Context`.
class Workspace {
 public:
  struct Kept {
    void* object = nullptr;
    void (*destroy)(void*) = nullptr;
  };

  virtual void* scratch(Index count, std::size_t element_bytes, ElementType poison) = 0;
  virtual unsigned* counters(Index count) = 0;
  virtual Kept& kept_by_key(const void* key) = 0;
  virtual Kept& next_kept() = 0;
  virtual int knob(const char* name, std::initializer_list<int> candidates) = 0;
  virtual void note(const char* name, const char* value) = 0;
  virtual int threads() const = 0;
  virtual void* backend_session() = 0;
  /// On ranks: those of the problem's matrix whose view has this address.
  virtual OwnTiles tiles(const void* matrix) const = 0;
  [[noreturn]] virtual void skip(const char* reason) = 0;
  /// What has been allocated on the back end for this case, in the order of allocation.
  virtual Index array_count() const = 0;
  virtual Vector<std::byte> array(Index number) const = 0;

 protected:
  ~Workspace() = default;
};

class Context {
 public:
  explicit Context(Workspace& workspace) : workspace_(workspace) {}

  /// Memory on the back end, aligned to 256 bytes. It holds NaN at the start of every run.
  template <class T> Vector<T> scratch(Index size) {
    return {static_cast<T*>(workspace_.scratch(size, sizeof(T), element_type_of<T>())), size};
  }
  template <class T> Matrix<T> scratch(Index rows, Index cols) {
    return {scratch<T>(rows * cols).data(), rows, cols};
  }
  template <class T> Cube<T> scratch(Index planes, Index rows, Index cols) {
    return {scratch<T>(planes * rows * cols).data(), planes, rows, cols};
  }

  /// Tickets and progress flags for threads to synchronise on. They are 0 at the start of every
  /// run.
  Vector<unsigned> counters(Index size) { return {workspace_.counters(size), size}; }

  /// The one `Object` of this case, such as a library handle, made on first use. It must not keep
  /// anything that depends on the inputs' values.
  template <class Object, class... Arguments> Object& shared(Arguments&&... arguments) {
    return keep<Object>(workspace_.kept_by_key(&key_of<Object>), arguments...);
  }

  /// As `shared`, but each call of a run has an object of its own, such as a plan or a graph.
  template <class Object, class... Arguments> Object& once(Arguments&&... arguments) {
    return keep<Object>(workspace_.next_kept(), arguments...);
  }

  /// A tuning choice. The first candidate is the default, `--knob NAME=VALUE` picks another, and
  /// `polybench check` tries them all.
  int knob(const char* name, std::initializer_list<int> candidates) {
    return workspace_.knob(name, candidates);
  }

  /// Stores a fact with the result, such as the version of a library.
  void note(const char* name, const char* value) { workspace_.note(name, value); }

  /// Ends the run with the status "skipped": this variant cannot run this case here.
  [[noreturn]] void skip(const char* reason) {
    workspace_.skip(reason);
    __builtin_unreachable();  // compilers do not trust the attribute of a virtual function
  }

 protected:
  Workspace& workspace_;

 private:
  template <class Object> static constexpr char key_of = 0;

  template <class Object, class... Arguments>
  static Object& keep(Workspace::Kept& kept, Arguments&... arguments) {
    if (!kept.object)
      kept = {new Object(arguments...), [](void* object) { delete static_cast<Object*>(object); }};
    return *static_cast<Object*>(kept.object);
  }
};

}  // namespace polybench
