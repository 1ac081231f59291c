#include "sim/aie/binary/lift/register_file.hpp"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <stdexcept>

#include "isa/aie/encoding/instruction_set.hpp"
#include "sim/aie/jit/runtime/guest_state.hpp"

namespace tilesim::binary {
namespace {

using aie::encoding::File;
using aie::encoding::MachineRegister;
using Registers = std::vector<const MachineRegister*>;

void add_leaves(const MachineRegister& of, Registers& leaves) {
  if (of.parts.empty()) leaves.push_back(&of);
  for (const MachineRegister* part : of.parts) add_leaves(*part, leaves);
}

Registers leaves_of(const MachineRegister& of) {
  Registers leaves;
  add_leaves(of, leaves);
  return leaves;
}

unsigned bytes_of(const MachineRegister& leaf) { return llvm::alignTo(leaf.bits, 32) / 8; }

// The widest registers are laid out first, so that the parts of each lie side by side.
std::map<const MachineRegister*, unsigned> offsets_of_leaves(Registers all) {
  std::ranges::stable_sort(all, std::greater(), &MachineRegister::bits);
  std::map<File, Registers> files;
  for (const MachineRegister* whole : all) {
    for (const MachineRegister* leaf : leaves_of(*whole)) {
      if (std::ranges::count(files[leaf->file], leaf) == 0) files[leaf->file].push_back(leaf);
    }
  }
  std::map<const MachineRegister*, unsigned> offsets;
  unsigned next_scalar = 0, next_vector = 2 * RegisterFile::origin_distance;
  for (const auto& [file, leaves] : files) {
    unsigned& next = leaves.front()->bits <= 32 ? next_scalar : next_vector;
    for (const MachineRegister* leaf : leaves)
      offsets[leaf] = std::exchange(next, next + bytes_of(*leaf));
  }
  if (next_scalar > RegisterFile::origin_distance || next_vector > jit::register_bytes)
    throw std::logic_error("the registers outgrow their bytes");
  return offsets;
}

}  // namespace

RegisterFile::RegisterFile(aie::Architecture architecture) {
  Registers all;
  for (const MachineRegister& each :
       aie::encoding::instruction_set(architecture).registers().all()) {
    all.push_back(&each);
    names_.try_emplace(llvm::StringRef(each.name).lower(), &each);
  }
  const auto offsets = offsets_of_leaves(all);
  for (const MachineRegister* whole : all) {
    std::vector<Run>& runs = runs_[whole];
    for (const MachineRegister* leaf : leaves_of(*whole)) {
      auto run = std::ranges::find(runs, leaf->file, &Run::file);
      if (run == runs.end()) run = runs.insert(run, {leaf->file, offsets.at(leaf), 0});
      if (run->offset + run->bytes != offsets.at(leaf))
        throw std::logic_error(whole->name + " does not lie in one run");
      run->bytes += bytes_of(*leaf);
    }
  }
}

const RegisterFile& RegisterFile::of(aie::Architecture architecture) {
  if (architecture == aie::Architecture::aie2) {
    static const RegisterFile aie2(architecture);
    return aie2;
  }
  static const RegisterFile aie2p(architecture);
  return aie2p;
}

}  // namespace tilesim::binary
