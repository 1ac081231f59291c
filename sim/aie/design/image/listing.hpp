// What `tilesim disassemble` prints for a container.
#pragma once

#include <deque>

#include "sim/aie/binary/listing.hpp"
#include "sim/aie/design/image/container.hpp"

namespace tilesim::design {

/// It points into its container.
class ContainerListing {
 public:
  /// With a `tile`, it has only what is for that tile. Throws BadRequest if there is code, and the
  /// container has no target.
  ContainerListing(const Container& container, std::optional<models::aie::TileId> tile);

  /// One for each program, however many cores have it.
  [[nodiscard]] std::span<const binary::Listing> programs() const { return programs_; }
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string json() const;

 private:
  struct Part {
    const std::string& name;
    const char* kind;
    std::vector<const Transaction*> transactions = {};
    std::span<const Attachment> attachments = {};
  };

  void add(Part part, std::span<const Transaction> transactions);

  const Container& container_;
  std::optional<models::aie::TileId> tile_;
  std::vector<Part> parts_;
  std::deque<binary::Object> objects_;
  std::vector<std::vector<models::aie::TileId>> cores_;  ///< Of each object.
  std::vector<binary::Listing> programs_;
};

}  // namespace tilesim::design
