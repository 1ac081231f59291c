#include "sim/ame/machine/adapter.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

#include "sim/base/files.hpp"
#include "sim/errors.hpp"
#include "sim/report/json.hpp"

namespace tilesim {
namespace {

using report::Json;

constexpr std::uint64_t largest_request_bytes = 16 << 20;
constexpr std::uint64_t runner_ram_bytes = 16 << 20;
constexpr std::string_view csr_map = "ame-local-810-811-812-v1";
constexpr std::string_view entry_contract = "m-mode-single-hart-ms-enabled-unowned-v1";

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw BadRequest(otherwise);
}

}  // namespace

AdapterRequest::AdapterRequest(const std::filesystem::path& path) {
  const std::string text = read_file(path, largest_request_bytes);
  const auto refusal = [&](const std::exception& error) {
    return BadRequest(fmt::format("cannot serve '{}': {}", path.string(), error.what()));
  };
  try {
    read(text);
  } catch (const Json::exception& error) {
    throw refusal(error);
  } catch (const BadRequest& error) {
    throw refusal(error);
  }
}

void AdapterRequest::read(const std::string& text) {
  const Json request = Json::parse(text);
  require(request.at("schema") == 1, "its schema is not 1");
  program_ = RiscvProgram::load(request.at("elf").get<std::string>());
  const std::string hash =
      llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(program_->elf())), true);
  require(request.at("elf_sha256") == hash, "elf_sha256 is not the ELF's, which is " + hash);

  const Json& expected = request.at("expected");
  config_.ram_bytes = runner_ram_bytes;
  config_.unit = {.tile = expected.at("n"),
                  .unit_bits = expected.at("uds"),
                  .m_registers = expected.at("mregs"),
                  .accumulators = expected.at("accregs")};
  config_.validate(program_->xlen());
  const Json observed{{"xlen", program_->xlen()},
                      {"n", config_.unit.tile},
                      {"uds", config_.unit.unit_bits},
                      {"mregs", config_.unit.m_registers},
                      {"accregs", config_.unit.accumulators},
                      {"csr_map", csr_map},
                      {"entry_contract", entry_contract}};
  for (const auto& [key, value] : observed.items()) {
    require(expected.at(key) == value, fmt::format("expected.{} must be {}", key, value.dump()));
  }

  done_ = request.at("symbols").at("ame_test_done");
  mailbox_ = request.at("symbols").at("ame_mailbox");
  mailbox_bytes_ = request.at("mailbox_bytes");
  response_ = report::dump({{"schema", 1},
                            {"nonce", request.at("nonce")},
                            {"elf_sha256", hash},
                            {"backend", request.at("backend")},
                            {"revision", request.at("revision")},
                            {"observed", observed}});
}

AdapterRequest::Answer AdapterRequest::answer(RiscvRunOptions options) const {
  RiscvMachine machine(*program_, config_);
  const std::span mailbox = machine.memory(mailbox_, mailbox_bytes_);
  machine.enable_matrix_unit();
  options.stop_address = done_;
  RiscvResult result = machine.run(options);
  if (result.ending != RiscvResult::Ending::stopped) return {std::move(result), std::nullopt};
  Json response = Json::parse(response_);
  response["stop_pc"] = result.pc;
  response["mailbox_hex"] = fmt::format("{:02x}", fmt::join(mailbox, ""));
  return {std::move(result), report::dump(response)};
}

}  // namespace tilesim
