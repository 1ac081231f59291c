#pragma once

#include <deque>

#include "sim/aie/binary/lift/pipeline.hpp"

namespace tilesim::binary {

/// What `lr` holds for the outermost call. No code lies there.
inline constexpr std::uint32_t return_to_host = 0xFFFF0;

/// Makes one host function of a function of machine code. It takes the address to start at, and
/// returns where a call, a return or an unforeseen jump leads, with that jump's site above it.
class FunctionLifter {
 public:
  FunctionLifter(llvm::Function& function, jit::HostModule& host, const Program& program,
                 const Survey& survey, jit::ProfileCounters& counters, std::size_t first_loop)
      : ir_(function, host, program, survey),
        meter_(ir_, counters, first_loop),
        read_ahead_(program, survey) {}

  static llvm::FunctionType* type(llvm::LLVMContext& context);

  void lift(std::span<const std::uint32_t> entries);

 private:
  /// The code from one address on, for one set of instructions in flight. So a loop has a block for
  /// its first trip, and one for its steady state.
  struct Block {
    std::uint32_t address;
    llvm::BasicBlock* start;
    std::vector<Flight> flights;  // Their values are its phis.
  };

  void lift(const Block& block);
  void stop_at_unknown_bundle();
  void branch(Pipeline& pipeline, const Flight& flight, std::uint32_t next);
  void halt(const Pipeline& pipeline);
  void end_loop(const Pipeline& pipeline, std::uint32_t next);
  void fork(Value* condition, llvm::function_ref<void()> if_true,
            llvm::function_ref<void()> if_false);
  void jump_through(const Pipeline& pipeline, Value* target, std::optional<std::uint32_t> likely,
                    bool leaves);
  void jump_to(std::uint32_t address, const std::vector<Flight>& flights);
  void go_on_to(std::uint32_t address, std::vector<Flight> flights);
  void leave(Pipeline pipeline, Value* target);

  CoreBuilder ir_;
  BundleMeter meter_;
  ReadAhead read_ahead_;
  std::map<std::vector<std::uint32_t>, Block> blocks_;
  std::deque<const Block*> pending_;
  std::size_t bundles_lifted_ = 0;
};

}  // namespace tilesim::binary
