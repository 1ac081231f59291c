#include "sim/aie/design/image/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "models/aie/registers.hpp"
#include "sim/aie/binary/assembler/scanner.hpp"
#include "sim/aie/binary/reject.hpp"
#include "sim/aie/design/image/core_code.hpp"
#include "sim/aie/design/image/read_container.hpp"
#include "sim/aie/design/image/register_names.hpp"

namespace tilesim::design {
namespace {

using binary::printable;
using models::aie::Port;
using models::aie::tile_at;
using models::aie::TileId;
using report::Json;
using Kind = Transaction::Kind;

constexpr std::array kind_names{"write", "block_write", "poll",      "wait",        "patch",
                                "add",   "load_pdi",    "no_effect", "not_modelled"};

bool has_address(const Transaction& transaction) {
  return transaction.kind <= Kind::add && transaction.kind != Kind::wait;
}

/// One that names no tile, such as the load of a PDI, may be for any.
bool is_for(const Transaction& transaction, TileId tile) {
  if (transaction.kind == Kind::wait)
    return std::ranges::count(transaction.channels, tile, &Port::tile) != 0;
  return !has_address(transaction) || tile_at(transaction.address) == tile;
}

Json to_json(TileId tile) { return {tile.column, tile.row}; }

Json to_json(const HostPointer& pointer) {
  return {{pointer.is_attachment ? "attachment" : "buffer", pointer.buffer},
          {"offset", pointer.offset}};
}

Json to_json(const Transaction& transaction) {
  Json json = {{"position", transaction.position},
               {"kind", kind_names[static_cast<unsigned>(transaction.kind)]},
               {"text", to_text(transaction)}};
  if (has_address(transaction)) {
    json["address"] = transaction.address;
    json["tile"] = to_json(tile_at(transaction.address));
    json["register"] = register_name(transaction.address);
  }
  if (transaction.kind == Kind::write || transaction.kind == Kind::poll) {
    json["value"] = transaction.value;
    json["mask"] = transaction.mask;
  }
  if (transaction.kind == Kind::block_write) json["words"] = transaction.words;
  if (transaction.kind == Kind::patch) json.update(to_json(transaction.pointer));
  if (transaction.kind == Kind::load_pdi) json["pdi"] = transaction.value;
  return json;
}

Json to_json(const Attachment& attachment) {
  Json patches = Json::array();
  for (const auto& [position, pointer] : attachment.patches) {
    patches.push_back(to_json(pointer));
    patches.back()["position"] = position;
  }
  return {{"bytes", attachment.bytes.size()}, {"patches", std::move(patches)}};
}

binary::Object object_of(std::string name, const CoreCode& code, aie::Architecture architecture) {
  binary::Object object;
  object.name = std::move(name);
  object.architecture = architecture;
  object.entry = 0;
  for (auto& [address, bytes] : whole_bundles(code, architecture)) {
    binary::Section& section = object.sections.emplace_back();
    section.name = "PROGRAM_MEMORY";
    section.kind = binary::Section::Kind::code;
    section.address = address;
    section.size = bytes.size();
    section.bytes = std::move(bytes);
  }
  return object;
}

}  // namespace

ContainerListing::ContainerListing(const Container& container, std::optional<TileId> tile)
    : container_(container), tile_(tile) {
  for (const Pdi& pdi : container.pdis) add({pdi.name, "pdi"}, pdi.transactions);
  for (const Stream& stream : container.streams)
    add({stream.name, "stream", {}, stream.attachments}, stream.transactions);
}

void ContainerListing::add(Part part, std::span<const Transaction> transactions) {
  for (const Transaction& transaction : transactions)
    if (!tile_ || is_for(transaction, *tile_)) part.transactions.push_back(&transaction);

  std::map<CoreCode, std::vector<TileId>> sharers;
  const std::map<TileId, CoreCode> cores = code_of_cores(transactions);
  for (const auto& [tile, code] : cores)
    if (!tile_ || tile == *tile_) sharers[code].push_back(tile);
  for (const auto& [tile, code] : cores) {
    const auto sharing = sharers.extract(code);
    if (sharing.empty()) continue;
    if (!container_.target)
      binary::reject(part.name, "does not show which chip its code is for, so it needs --target");
    std::vector<std::string> names;
    for (const TileId each : sharing.mapped()) names.push_back(to_string(each));
    objects_.push_back(object_of(
        fmt::format("{}, core{} {}", part.name, names.size() > 1 ? "s" : "", fmt::join(names, " ")),
        code, *container_.target));
    cores_.push_back(sharing.mapped());
    programs_.push_back({&objects_.back(), binary::disassemble(objects_.back())});
  }
  parts_.push_back(std::move(part));
}

std::string ContainerListing::text() const {
  std::string text;
  const auto out = std::back_inserter(text);
  if (container_.target) fmt::format_to(out, "target {}\n", aie::name(*container_.target));
  if (container_.columns != 0) fmt::format_to(out, "columns {}\n", container_.columns);
  for (const auto& [name, pdi, stream] : container_.kernels)
    fmt::format_to(out, "kernel {}: {} {}\n", printable(name), pdi ? "PDI" : "stream",
                   pdi ? *pdi : stream.value_or(0));
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const auto& [name, kind, transactions, attachments] = parts_[index];
    const std::size_t pdis = container_.pdis.size();
    fmt::format_to(out, "{}{} {}: {}\n", text.empty() ? "" : "\n", index < pdis ? "PDI" : kind,
                   index < pdis ? index : index - pdis, printable(name));
    for (const Transaction* transaction : transactions)
      fmt::format_to(out, "{:6x}  {}\n", transaction->position, to_text(*transaction));
    for (const Attachment& attachment : attachments)
      fmt::format_to(out, "attachment {}: {} bytes of control packets, with {} to patch\n",
                     &attachment - attachments.data(), attachment.bytes.size(),
                     attachment.patches.size());
  }
  return programs_.empty() ? text : text + '\n' + binary::to_text(programs_);
}

std::string ContainerListing::json() const {
  Json json = binary::to_json(programs_);
  for (std::size_t index = 0; index < cores_.size(); ++index)
    for (const TileId tile : cores_[index])
      json["objects"][index]["cores"].push_back(to_json(tile));
  json["target"] = container_.target ? Json(aie::name(*container_.target)) : Json();
  json["columns"] = container_.columns == 0 ? Json() : Json(container_.columns);
  for (const char* list : {"kernels", "pdis", "streams"}) json[list] = Json::array();
  for (const auto& [name, pdi, stream] : container_.kernels)
    json["kernels"].push_back(
        {{"name", name}, {"pdi", report::or_null(pdi)}, {"stream", report::or_null(stream)}});
  for (const auto& [name, kind, transactions, attachments] : parts_) {
    Json part = {{"name", name}, {"transactions", Json::array()}};
    for (const Transaction* each : transactions) part["transactions"].push_back(to_json(*each));
    for (const Attachment& each : attachments) part["attachments"].push_back(to_json(each));
    json[std::string(kind) + 's'].push_back(std::move(part));
  }
  return report::dump(json);
}

}  // namespace tilesim::design
