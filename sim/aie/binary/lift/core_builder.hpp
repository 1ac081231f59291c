#pragma once

#include "sim/aie/binary/lift/register_file.hpp"
#include "sim/aie/binary/survey.hpp"
#include "sim/aie/jit/emit/host_builder.hpp"
#include "sim/aie/jit/translate/host_module.hpp"

namespace tilesim::binary {

using aie::encoding::File;
using aie::encoding::MachineRegister;
using llvm::Value;

/// A HostBuilder that knows a core's registers. It reads and writes them in the GuestState, and
/// leaves it to promote_registers to keep them in the host's.
class CoreBuilder : public jit::HostBuilder {
 public:
  CoreBuilder(llvm::Function& function, jit::HostModule& host, const Program& program,
              const Survey& survey)
      : HostBuilder(function),
        host(host),
        program(program),
        survey(survey),
        registers(RegisterFile::of(program.target)) {}

  /// The origin of a pointer that may go anywhere in data memory.
  static constexpr std::uint32_t any_object = 0xFFFF'0000;

  jit::HostModule& host;
  const Program& program;
  const Survey& survey;
  const RegisterFile& registers;
  std::uint32_t address = 0;  ///< Of the bundle that new sites belong to.

  /// What a register has in one file.
  Value* read(const MachineRegister& from, File file);
  Value* read(std::string_view name);
  /// `value` has any type of that size. With no `origin`, a scalar is no pointer to an object.
  void write(const MachineRegister& to, File file, Value* value, Value* origin = nullptr);
  void write(std::string_view name, Value* value, Value* origin = nullptr);
  /// Null for a register that has none.
  Value* origin_of(const MachineRegister& from);

  /// A guest pointer to the address. With an origin of 0, its object is whatever lies there.
  Value* pointer(Value* at, Value* origin);
  /// The host bytes that an access moves.
  Value* locate(Value* to, unsigned bytes, bool writes);

  /// A row of the operation table. Its operands and its result have the shapes of their types.
  Value* operation(aie::Opcode opcode, llvm::Type* result, llvm::ArrayRef<Value*> operands);

  using Arm = llvm::function_ref<Value*()>;
  /// Runs only the arm that the condition picks.
  Value* either(Value* condition, Arm if_true, Arm if_false);

  jit::Site& add_site();
  /// These happen where the run gets here. An error stops it only if `stops`.
  void raise(const Trap& trap, std::string message, bool stops = false);
  void refuse(const std::string& what);

 private:
  Value* bytes_at(unsigned offset) { return field(offsetof(jit::GuestState, registers) + offset); }
  [[nodiscard]] const RegisterFile::Run& run_of(const MachineRegister& of, File file) const;
  void watch_write(const MachineRegister& to, Value* value);
};

}  // namespace tilesim::binary
