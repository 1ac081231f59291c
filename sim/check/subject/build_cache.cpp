#include "sim/check/subject/build_cache.hpp"

#include "sim/errors.hpp"

namespace tilesim::check {

std::shared_ptr<const Subject> BuildCache::subject(const Case& one, bool records_lines) {
  std::shared_ptr<const Subject>& subject = subjects_[{build_key(one), records_lines}];
  if (!subject) {
    subject = blame(one.place, [&] { return toolchain_for(one).build(one, records_lines); });
  }
  return subject;
}

Reference BuildCache::reference(const Case& one) const {
  if (one.reference_function) return one.reference_function;
  return host_->build(one, {"reference", one.reference, one.reference_place});
}

Reference BuildCache::bound(const Case& one, const Tolerance& tolerance) const {
  const auto given = one.bound_functions.find(tolerance.bound);
  if (given != one.bound_functions.end()) return given->second;
  return host_->build(one, {"bound", tolerance.bound, tolerance.place});
}

}  // namespace tilesim::check
