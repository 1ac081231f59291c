// The one C function that pyxrt calls, through ctypes, so that it suits any Python 3.
#include <any>
#include <atomic>
#include <bit>
#include <optional>
#include <span>

#include "models/interrupt.hpp"
#include "xrt/experimental/xrt_ext.h"
#include "xrt/experimental/xrt_kernel.h"

namespace {

using namespace xrt;
using Text = const std::string&;
using Size = std::size_t;

/// pyxrt/_library.py has the same layout.
struct Value {
  enum Kind : std::int64_t { none, number, text, object, failure, mismatch };

  Kind kind = none;
  std::int64_t size = 0;  ///< Or the number.
  void* pointer = nullptr;
};

// It lasts until this thread's next call.
Value hold(std::string text, Value::Kind kind = Value::text) {
  thread_local std::string held;
  held = std::move(text);
  return {kind, std::ssize(held), held.data()};
}

template <class Type>
constexpr bool is_number = std::is_integral_v<Type> || std::is_enum_v<Type>;

template <class Type>
Value to_value(Type result) {
  if constexpr (is_number<Type>)
    return {Value::number, static_cast<std::int64_t>(result)};
  else if constexpr (std::is_same_v<Type, void*>)
    return to_value(std::bit_cast<Size>(result));
  else if constexpr (std::is_same_v<Type, std::string>)
    return hold(std::move(result));
  else
    return {Value::object, 0, new std::any(std::move(result))};
}

template <class Type>
std::optional<Type> from_value(const Value& value) {
  if constexpr (is_number<Type>) {
    if (value.kind == Value::number) return static_cast<Type>(value.size);
  } else if constexpr (std::is_same_v<Type, void*>) {
    if (value.kind == Value::number) return std::bit_cast<void*>(value.size);
  } else if constexpr (std::is_same_v<Type, std::string>) {
    if (value.kind == Value::text) return Type(static_cast<char*>(value.pointer), value.size);
  } else if (value.kind == Value::object) {
    if (const auto* held = std::any_cast<Type>(static_cast<std::any*>(value.pointer))) return *held;
  }
  return std::nullopt;
}

/// Gives a mismatch unless the arguments suit it.
class Overload {
 public:
  template <class Function>
  Overload(Function function) : Overload(+function) {}

  template <class Result, class... Parameters>
  Overload(Result (*function)(Parameters...))
      : call([function](std::span<const Value> given) -> Value {
          if (given.size() != sizeof...(Parameters)) return {Value::mismatch};
          [[maybe_unused]] auto next = given.begin();
          std::tuple arguments{from_value<std::decay_t<Parameters>>(*next++)...};
          return std::apply(
              [&](auto&... each) -> Value {
                if (!(each && ...)) return {Value::mismatch};
                if constexpr (std::is_void_v<Result>)
                  return function(*each...), Value();
                else
                  return to_value(function(*each...));
              },
              arguments);
        }) {}

  std::function<Value(std::span<const Value>)> call;
};

std::atomic<bool> is_interrupted;

template <class Owner>
bo make_buffer(Owner& owner, void* memory, Size size, bo::flags flags, memory_group group,
               Text file, unsigned line) {
  return {owner, memory, size, flags, group, {file.c_str(), line}};
}

std::multimap<std::string_view, Overload> all_functions() {
  using Mode = hw_context::access_mode;
  return {
      {"release", [](void* object) { delete static_cast<std::any*>(object); }},
      {"interrupt", [](bool value) { is_interrupted = value; }},
      {"heed_interrupts", [] { tilesim::interrupt_on(is_interrupted); }},
      {"uuid", [](Text text) { return uuid(text); }},
      {"uuid.to_string", [](uuid& self) { return self.to_string(); }},
      {"device", [](unsigned index) { return device(index); }},
      {"device", [](Text bdf) { return device(bdf); }},
      {"device.get_info", [](device& self, info::device key) { return self.get_info(key); }},
      {"device.register_xclbin", [](device& self, xclbin& x) { return self.register_xclbin(x); }},
      {"device.load_xclbin", [](device& self, xclbin& x) { return self.load_xclbin(x); }},
      {"device.get_xclbin_uuid", [](device& self) { return self.get_xclbin_uuid(); }},
      {"xclbin", [](Text path) { return xclbin(path); }},
      {"xclbin.get_uuid", [](xclbin& self) { return self.get_uuid(); }},
      {"xclbin.kernel_count", [](xclbin& self) { return self.get_kernels().size(); }},
      {"xclbin.kernel", [](xclbin& self, Size index) { return self.get_kernels().at(index); }},
      {"xclbinkernel.get_name", [](xclbin::kernel& self) { return self.get_name(); }},
      {"xclbinkernel.get_num_args", [](xclbin::kernel& self) { return self.get_num_args(); }},
      {"elf", [](Text path) { return elf(path); }},
      {"elf", [](void* bytes, Size size) { return elf(bytes, size); }},
      {"elf.get_partition_size", [](elf& self) { return self.get_partition_size(); }},
      {"module", [](elf& instructions) { return xrt::module(instructions); }},
      {"hw_context", [](device& npu, uuid& id, Mode mode) { return hw_context(npu, id, mode); }},
      {"hw_context",
       [](device& npu, elf& all, Mode mode) { return hw_context(npu, all, {}, mode); }},
      {"hw_context",
       [](device& npu, Mode mode) { return hw_context(npu, hw_context::qos_type(), mode); }},
      {"hw_context.add_config", [](hw_context& self, elf& design) { self.add_config(design); }},
      {"hw_context.get_xclbin", [](hw_context& self) { return self.get_xclbin(); }},
      {"hw_context.get_mode", [](hw_context& self) { return self.get_mode(); }},
      {"bo", make_buffer<device>},
      {"bo", make_buffer<hw_context>},
      {"bo", [](bo& parent, Size size, Size offset) { return bo(parent, size, offset); }},
      {"bo.size", [](bo& self) { return self.size(); }},
      {"bo.address", [](bo& self) { return self.address(); }},
      {"bo.map", [](bo& self) { return self.map(); }},
      {"bo.write", [](bo& self, void* from, Size size, Size at) { self.write(from, size, at); }},
      {"bo.read", [](bo& self, void* into, Size size, Size at) { self.read(into, size, at); }},
      {"bo.sync",
       [](bo& self, xclBOSyncDirection way, Size size, Size at) { self.sync(way, size, at); }},
      {"kernel", [](hw_context& context, Text name) { return kernel(context, name); }},
      {"kernel", [](device& npu, uuid& id, Text name) { return kernel(npu, id, name); }},
      {"kernel",
       [](hw_context& context, xrt::module& instructions, Text name) -> kernel {
         return ext::kernel(context, instructions, name);
       }},
      {"kernel.group_id", [](kernel& self, int index) { return self.group_id(index); }},
      {"run", [](kernel& callee) { return run(callee); }},
      {"run.set_arg", [](run& self, int index, bo& buffer) { self.set_arg(index, buffer); }},
      {"run.set_arg", [](run& self, int index, std::int64_t value) { self.set_arg(index, value); }},
      {"run.start", [](run& self) { self.start(); }},
      {"run.state", [](run& self) { return self.state(); }},
      {"run.wait2", [](run& self) { self.wait2(); }},
      {"run.get_ctrl_scratchpad_bo",
       [](run& self, Text file, unsigned line) {
         return self.get_ctrl_scratchpad_bo({file.c_str(), line});
       }},
      {"runlist", [](hw_context& context) { return runlist(context); }},
      {"runlist.add", [](runlist& self, run& next) { self.add(next); }},
      {"runlist.execute", [](runlist& self) { self.execute(); }},
      {"runlist.wait", [](runlist& self) { self.wait(); }},
  };
}

}  // namespace

extern "C" void tilesim_pyxrt_call(const char* name, const Value* arguments, std::size_t count,
                                   Value* result) try {
  static const auto* functions = new auto(all_functions());
  *result = {Value::mismatch};
  for (auto [next, end] = functions->equal_range(name);
       next != end && result->kind == Value::mismatch; ++next)
    *result = next->second.call({arguments, count});
} catch (const std::exception& error) {
  *result = hold(error.what(), Value::failure);
} catch (const tilesim::Interrupted&) {
  *result = hold("the run was interrupted", Value::failure);
}
