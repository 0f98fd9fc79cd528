#include "harness/catalog/manifest.hpp"

#include <link.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "harness/catalog/offload.hpp"

namespace polybench {
namespace {

template <class Record> Record read_at(std::istream& file, std::size_t offset) {
  Record record{};
  file.seekg(static_cast<std::streamoff>(offset));
  if (!file.read(reinterpret_cast<char*>(&record), sizeof record))
    throw std::runtime_error("its module is damaged: run make again");
  return record;
}

template <std::size_t size> std::string text_in(const char (&field)[size]) {
  return {field, strnlen(field, size)};
}

/// The directives decide where the code runs, whichever back end its file names.
void place_offload(Manifest& manifest, const polybench_offload& record) {
  manifest.offload = {text_in(record.model), text_in(record.why_on_host),
                      record.arrays == POLYBENCH_OFFLOAD_COPIED_ON_HOST};
  const bool is_on_gpu = manifest.offloads_to_gpu();
  manifest.backend = is_on_gpu ? "cuda" : text_in(record.model) == openacc ? "seq" : "openmp";
  manifest.keeps_host_arrays = is_on_gpu && record.arrays != POLYBENCH_OFFLOAD_RESIDENT;
}

}  // namespace

Manifest read_manifest(const std::filesystem::path& module) {
  std::ifstream file(module, std::ios::binary);
  const auto header = read_at<ElfW(Ehdr)>(file, 0);
  const auto section_at = [&](std::size_t index) {
    return read_at<ElfW(Shdr)>(file, header.e_shoff + index * header.e_shentsize);
  };
  const std::size_t names = section_at(header.e_shstrndx).sh_offset;

  Manifest manifest;
  std::optional<polybench_offload> offload;
  for (std::size_t index = 0; index < header.e_shnum; index++) {
    const auto section = section_at(index);
    std::string name;
    std::getline(file.seekg(static_cast<std::streamoff>(names + section.sh_name)), name, '\0');
    if (name == POLYBENCH_OFFLOAD_SECTION)
      offload = read_at<polybench_offload>(file, section.sh_offset);
    if (name != POLYBENCH_MANIFEST_SECTION) continue;
    // A classic module has one record a type.
    for (std::size_t at = 0; at < section.sh_size; at += sizeof(polybench_manifest)) {
      const auto record = read_at<polybench_manifest>(file, section.sh_offset + at);
      if (record.version != POLYBENCH_MODULE_VERSION)
        throw std::runtime_error("its module is from another version: run make again");
      manifest.backend = text_in(record.backend);
      manifest.types |= record.types;
      manifest.classic = record.classic != 0;
      manifest.keeps_host_arrays = record.classic == POLYBENCH_CLASSIC_WITH_COPIES;
    }
  }
  if (manifest.types == 0)
    throw std::runtime_error("the file has no line POLYBENCH_VARIANT(backend, function);");
  if (!std::ranges::all_of(manifest.backend,
                           [](char c) { return std::isalnum(c) || c == '-' || c == '_'; }))
    throw std::runtime_error("its module is damaged: run make again");
  if (offload) place_offload(manifest, *offload);
  if (manifest.backend == "offload")
    throw std::runtime_error(
        "it names the back end offload, but has no omp target or acc directive");
  return manifest;
}

}  // namespace polybench
