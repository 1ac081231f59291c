#include "sim/base/resources.hpp"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

#include "sim/base/files.hpp"

// find_package(tilesim) defines this in each program that links the library.
extern "C" [[gnu::weak]] const char tilesim_linked_resources[];

namespace tilesim {
namespace {

namespace fs = std::filesystem;

// The program or the Python module that this code is part of.
fs::path own_binary() {
  Dl_info symbol;
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_binary), &symbol, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  return fs::canonical(*object->l_name != 0 ? object->l_name : "/proc/self/exe");
}

}  // namespace

std::string resource(std::string_view path) {
  static const fs::path installed =
      tilesim_linked_resources != nullptr
          ? tilesim_linked_resources
          : own_binary().parent_path().parent_path() / "share/tilesim";
  for (const fs::path& root : {installed, fs::path(SOURCE_FOLDER), fs::path(BUILD_FOLDER)}) {
    if (std::error_code ignored; fs::exists(root / path, ignored)) return root / path;
  }
  return installed / path;
}

std::string shared_library(std::string_view name) {
  const fs::path folder = own_binary().parent_path();
  const fs::path built = folder / "lib" / name;
  return fs::exists(built) ? built : folder.parent_path() / "lib" / name;
}

const std::string& own_stamp() {
  static const std::string stamp = file_stamp(own_binary());
  return stamp;
}

}  // namespace tilesim
