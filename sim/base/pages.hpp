#pragma once

#include <cstddef>
#include <span>
#include <vector>

// To fill fresh memory costs several times what it does to copy it, since each page faults.
namespace tilesim {

inline constexpr std::size_t huge_page = 2 << 20;

/// Asks for huge pages, if the memory is large enough for any. It is only a hint.
void prefer_huge_pages(void* start, std::size_t bytes);

template <class Element>
std::vector<Element> room_for(std::size_t count) {
  std::vector<Element> elements;
  elements.reserve(count);
  prefer_huge_pages(elements.data(), count * sizeof(Element));
  return elements;
}

template <class Element>
std::vector<Element> large_vector(std::size_t count, Element fill = {}) {
  std::vector<Element> elements = room_for<Element>(count);
  elements.resize(count, fill);
  return elements;
}

template <class Element>
std::vector<Element> large_copy(std::span<const Element> given) {
  std::vector<Element> elements = room_for<Element>(given.size());
  elements.assign(given.begin(), given.end());
  return elements;
}

}  // namespace tilesim
