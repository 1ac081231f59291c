#include <doctest/doctest.h>

#include <set>

#include "isa/aie/encoding/itinerary.hpp"
#include "sim/aie/binary/meanings/meaning.hpp"
#include "sim/aie/jit/image_cache.hpp"
#include "tests/support/random_code.hpp"

namespace tilesim::binary {
namespace {

using namespace aie::encoding;

// All that a run may refuse by its name alone.
constexpr std::array refusals{
    "mov.nb*",                         // A stream that does not wait.
    "mov.ph*|mov.cph*",                // Packet headers.
    "mov* *, sr*|mov* *, core_id",     // Flags other than the carry, and the core's place.
    "vmov *, scd, *|v* dm, dm, scd*",  // A word of the cascade that r31 places.
    "vldb.compr.*",                    // AIE2's compressed loads.
    "v* dm, *, qy, r",                 // AIE2P's widest sparse factors.
    "v* dm, *, qe?, r|vld?.pop.704*",  // Sparse bfp16.
    "vldb.fillx.*|vldb.popx.*",        // With any mask but one.
};

std::vector<Instruction> samples_of(aie::Architecture target) {
  std::mt19937_64 random(1);
  std::vector<Instruction> samples;
  for (const Form& form : instruction_set(target).forms()) {
    if (!form.mnemonic.starts_with("nop"))
      samples.push_back(test::random_instruction(form, random));
  }
  return samples;
}

bool is_listed(const Outline& outline) {
  return !outline.matches("mov* *, srcarry|mov* *, srssign") &&
         std::ranges::any_of(refusals, [&](const char* each) { return outline.matches(each); });
}

TEST_CASE("every form lifts, and is refused only if it is listed") {
  for (const aie::Architecture target : aie::architectures) {
    std::string text = ".globl f\nf:\n";
    std::multiset<std::string> listed, refused;
    for (const Instruction& instruction : samples_of(target)) {
      // A run would end at these, and the tests of the pipeline have them all.
      if (meaning_of(Outline(instruction)).role >= Role::branch) continue;
      text += to_text(instruction) + "\n";
      if (is_listed(Outline(instruction)))
        listed.insert("the instruction '" + to_text(instruction) + "'");
    }
    text += "ret lr\n.rept 5\nnop\n.endr\n";
    const auto images = jit::images_for({{{"forms.s", {}, text}}, target, {"f"}});
    for (const jit::Site& site : images.front().sites) {
      if (site.message.starts_with("the instruction '")) refused.insert(site.message);
    }
    for (const std::string& each : refused) CHECK_MESSAGE(listed.contains(each), each);
    for (const std::string& each : listed) CHECK_MESSAGE(refused.contains(each), each);
  }
}

TEST_CASE("no form writes a register before it has read all that it needs") {
  for (const aie::Architecture target : aie::architectures) {
    for (const Instruction& instruction : samples_of(target)) {
      const Itinerary& itinerary = itinerary_of(target, Outline(instruction));
      const Form& form = *instruction.form;
      CAPTURE(to_text(instruction));
      const bool has_address = form.address.mode != Addressing::none;
      if (has_address) CHECK((itinerary.memory != 0) != form.mnemonic.starts_with("padd"));
      if (form.operands.empty() || !form.operands[0].written ||
          (has_address && form.address.pointer == 0)) {
        continue;
      }
      unsigned last_read = std::max(itinerary.modes, itinerary.memory);
      for (unsigned index = 0; index < form.operands.size(); ++index) {
        if (form.operands[index].registers == nullptr || !form.operands[index].read) continue;
        const File file = instruction.reg(index).file;
        last_read = std::max(last_read, itinerary.read_stage(instruction, index, file));
      }
      CHECK(last_read <= itinerary.write_stage(instruction.reg(0).file));
    }
  }
}

}  // namespace
}  // namespace tilesim::binary
