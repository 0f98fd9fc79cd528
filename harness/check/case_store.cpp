#include "harness/check/case_store.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <thread>

#include "harness/check/input_source.hpp"
#include "harness/support/host.hpp"

namespace polybench {
namespace {

constexpr Index page_bytes = 4096;

template <class T> void draw_values(const Array& array, std::uint64_t seed, T* values) {
  const InputSource source(array, seed);
  const auto draw_range = [&](Index first, Index last) {
    Cell cell = array.cell_at(first);
    for (Index flat = first; flat < last; flat++, array.advance(cell))
      values[flat] = source.at<T>(cell, flat);
  };
  const Index share = std::max<Index>(ceil_div(array.size(), usable_cpus()), 100'000);
  std::vector<std::jthread> threads;
  for (Index first = share; first < array.size(); first += share)
    threads.emplace_back(draw_range, first, std::min(first + share, array.size()));
  draw_range(0, std::min(share, array.size()));
}

}  // namespace

double CaseStore::bytes_needed(const Problem& problem) {
  double bytes = 0;
  for (const Array& array : problem.arrays) {
    if (array.has_input()) bytes += array.elements() * size_of(array.type) + page_bytes;
    if (array.is_output()) bytes += array.elements() * sizeof(double) + page_bytes;
  }
  return bytes;
}

Descriptor CaseStore::create(const Problem& problem, std::uint64_t seed) {
  Descriptor file(or_throw(memfd_create("polybench-case", MFD_CLOEXEC), "memfd_create"));
  or_throw(ftruncate(file.number(), static_cast<off_t>(bytes_needed(problem))), "ftruncate");
  const CaseStore store(file.number(), problem, Access::write);
  for (std::size_t index = 0; index < problem.arrays.size(); index++) {
    const Array& array = problem.arrays[index];
    if (array.has_input())
      with_type(array.type, [&]<class T>(T) {
        draw_values(array, seed, reinterpret_cast<T*>(store.input(index)));
      });
  }
  return file;
}

CaseStore::CaseStore(int descriptor, const Problem& problem, Access access) {
  const auto reserve = [&](std::size_t bytes) {
    return std::exchange(bytes_, bytes_ + round_up(bytes, page_bytes));
  };
  for (const Array& array : problem.arrays)
    places_.push_back({reserve(array.has_input() ? array.bytes() : 0),
                       reserve(array.is_output() ? array.size() * sizeof(double) : 0)});
  void* base = mmap(nullptr, bytes_, access == Access::write ? PROT_READ | PROT_WRITE : PROT_READ,
                    MAP_SHARED, descriptor, 0);
  or_throw(base == MAP_FAILED ? -1 : 0, "mapping a case's inputs");
  base_ = static_cast<std::byte*>(base);
}

CaseStore::~CaseStore() { munmap(base_, bytes_); }

}  // namespace polybench
