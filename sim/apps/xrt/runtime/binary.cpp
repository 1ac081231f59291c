#include "sim/apps/xrt/runtime/binary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

#include <fstream>

#include "sim/aie/binary/read_objects.hpp"
#include "sim/apps/xrt/runtime/session.hpp"
#include "sim/base/files.hpp"
#include "sim/errors.hpp"

namespace xrt {
namespace {

using namespace tilesim;
using design::ImageKind;
using tilesim::binary::largest_binary_bytes;
using xrt_host::Session;

constexpr std::size_t xclbin_length_offset = 0x130;
constexpr std::size_t usual_arguments = 3 + 5;  // Of the instructions, and buffers.

std::atomic<std::optional<aie::Architecture>> latest_target;

std::optional<aie::Architecture> target_on_command_line() {
  std::ifstream words("/proc/self/cmdline");
  for (std::string word; std::getline(words, word, '\0');) {
    const std::filesystem::path path = word.substr(word.find('=') + 1);
    std::error_code missing;
    if ((path.extension() != ".xclbin" && path.extension() != ".elf") ||
        !is_regular_file(path, missing))
      continue;
    try {
      if (const auto target =
              design::read_container(path, read_file(path, largest_binary_bytes)).target)
        return target;
    } catch (const BadRequest&) {
      continue;  // The host will hear of it, if it opens the file.
    }
  }
  return std::nullopt;
}

std::shared_ptr<detail::binary> open_xclbin(const std::string& name, std::string bytes) {
  if (design::image_kind(bytes) != ImageKind::xclbin)
    throw BadRequest(fmt::format("'{}' is not an xclbin", name));
  return std::make_shared<detail::binary>(name, std::move(bytes));
}

std::shared_ptr<detail::binary> open_elf(const std::string& name, std::string bytes) {
  const bool is_elf = bytes.starts_with("\177ELF") && design::image_kind(bytes) != ImageKind::none;
  if (!is_elf && !name.ends_with(".mlir"))
    throw BadRequest(fmt::format("'{}' is neither a full ELF nor one of instructions", name));
  return std::make_shared<detail::binary>(name, std::move(bytes));
}

std::string_view bytes_from(const axlf* start) {
  const auto* first = reinterpret_cast<const char*>(start);
  if (first == nullptr || std::string_view(first, 7) != "xclbin2") return {};
  std::uint64_t length = 0;
  std::memcpy(&length, first + xclbin_length_offset, sizeof length);
  return {first, length <= largest_binary_bytes ? length : 0};
}

// They are listed only in the XML that an xclbin carries.
std::size_t count_arguments(llvm::StringRef xclbin, const std::string& kernel) {
  const llvm::StringRef rest = xclbin.split("<kernel name=\"" + kernel + '"').second;
  return rest.empty() ? usual_arguments : rest.split("</kernel>").first.count("<arg ");
}

const char* device_name(aie::Architecture target) {
  return target == aie::Architecture::aie2 ? "npu1" : "npu2";
}

}  // namespace

namespace detail {

binary::binary(std::string name, std::string bytes)
    : name(std::move(name)), bytes(std::move(bytes)), kind(design::image_kind(this->bytes)) {
  if (is_mlir()) return;
  const design::Container container = design::read_container(this->name, this->bytes);
  target = container.target;
  columns = container.columns;
  id = container.uuid.data();
  for (const design::ShippedKernel& kernel : container.kernels)
    kernels.emplace_back(kernel.name,
                         kind == ImageKind::xclbin ? count_arguments(this->bytes, kernel.name) : 0);
  if (target) latest_target = target;
}

const ArrayDesign& binary::design(const std::string& kernel,
                                  const std::optional<Source>& instructions) {
  if (const auto known = designs_.find(kernel); known != designs_.end()) return known->second;
  DesignRequest request{.path = name, .text = bytes, .sequence = kernel};
  request.target = target ? target : Session::get().settings.device;
  request.instructions = instructions;
  if (const std::size_t colon = kernel.find(':'); is_mlir() && colon != std::string::npos) {
    request.device = kernel.substr(0, colon);
    request.sequence = kernel.substr(colon + 1);
  }
  ArrayDesign made(std::move(request));
  return designs_.try_emplace(kernel, std::move(made)).first->second;
}

aie::Architecture simulated_target() {
  std::optional<aie::Architecture> target = Session::get().settings.device;
  if (!target) target = latest_target;
  if (!target) target = target_on_command_line();
  return target.value_or(aie::Architecture::aie2p);
}

void check_device(const std::string& name, std::optional<aie::Architecture> target) {
  const std::optional<aie::Architecture> device = Session::get().settings.device;
  if (!target || !device || target == device) return;
  throw BadRequest(fmt::format("'{}' is for {}, and the simulated device is {}", name,
                               device_name(*target), device_name(*device)));
}

void not_modelled(const std::string& what) { throw CannotBuild(what + " is not modelled"); }

}  // namespace detail

uuid::uuid(const std::string& text) {
  std::string digits = text, bytes;
  std::erase(digits, '-');
  if (!text.empty() && (digits.size() != 2 * sizeof bytes_ || !llvm::tryGetFromHex(digits, bytes)))
    throw BadRequest(fmt::format("'{}' is not a UUID", text));
  std::ranges::copy(bytes, bytes_);
}

std::string uuid::to_string() const {
  std::string text = fmt::format("{:02x}", fmt::join(bytes_, ""));
  for (const std::size_t at : {8, 13, 18, 23}) text.insert(at, "-");
  return text;
}

xclbin::xclbin(const std::string& path)
    : handle(open_xclbin(path, read_file(path, largest_binary_bytes))) {}
xclbin::xclbin(const std::string_view& bytes) : handle(open_xclbin("xclbin", std::string(bytes))) {}
xclbin::xclbin(const axlf* start) : xclbin(bytes_from(start)) {}

std::vector<xclbin::kernel> xclbin::get_kernels() const { return own().kernels; }
uuid xclbin::get_uuid() const { return own().id; }
const axlf* xclbin::get_axlf() const { return reinterpret_cast<const axlf*>(own().bytes.data()); }

xclbin::kernel xclbin::get_kernel(const std::string& name) const {
  const auto found = std::ranges::find(own().kernels, name, &kernel::get_name);
  return found == own().kernels.end() ? kernel() : *found;
}

elf::elf(const std::string& path) : handle(open_elf(path, read_file(path, largest_binary_bytes))) {}
elf::elf(const std::string_view& bytes) : handle(open_elf("ELF", std::string(bytes))) {}
elf::elf(std::istream& stream)
    : handle(open_elf("ELF", {std::istreambuf_iterator<char>(stream), {}})) {}

bool elf::is_full_elf() const { return own().kind == ImageKind::full_elf || own().is_mlir(); }
std::vector<elf::kernel> elf::get_kernels() const { return own().kernels; }
uuid elf::get_cfg_uuid() const { return own().id; }
std::uint32_t elf::get_partition_size() const { return own().columns; }

}  // namespace xrt
