#include "sim/check/workshop.hpp"

#include "sim/errors.hpp"

namespace tilesim::check {

std::shared_ptr<const Subject> Workshop::subject(const Case& one, bool records_lines) {
  std::shared_ptr<const Subject>& subject = subjects_[{build_key(one), records_lines}];
  if (!subject) {
    subject = blame(one.place, [&] { return toolchain_for(one).build(one, records_lines); });
  }
  return subject;
}

Reference Workshop::reference(const Case& one) const {
  return one.reference_function ? one.reference_function : build_reference(one, folder_);
}

}  // namespace tilesim::check
