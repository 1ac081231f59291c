// The program around a user's reference. It is compiled when a contract is checked.
//
//   PROGRAM INPUT OUTPUT SECONDS
//
// Both files are 64-bit words: the number of calls and of arguments, a Slot for each argument, and
// then the values. The reference changes them in place.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <type_traits>
#include <utility>

namespace tilesim_reference {

struct Slot {
  std::uint64_t is_buffer, is_floating;
  std::uint64_t start;   ///< The index of its first word.
  std::uint64_t stride;  ///< How far it moves with each call.
};

inline constexpr std::uint64_t header_words = 2;
inline constexpr int wrong_signature = 86;  ///< An exit status.

template <class Parameter>
bool suits(const Slot& slot) {
  using Element = std::remove_cv_t<std::remove_pointer_t<Parameter>>;
  if (std::is_pointer_v<Parameter> != (slot.is_buffer != 0)) return false;
  if (!slot.is_buffer)
    return std::is_floating_point_v<Element> || (std::is_integral_v<Element> && !slot.is_floating);
  if (slot.is_floating) return std::is_same_v<Element, double>;
  if constexpr (std::is_integral_v<Element>) return sizeof(Element) == sizeof(std::int64_t);
  return false;
}

template <class Parameter>
Parameter argument(const Slot& slot, std::uint64_t* words, std::uint64_t call) {
  void* at = words + slot.start + call * slot.stride;
  if constexpr (std::is_pointer_v<Parameter>) {
    return static_cast<Parameter>(at);
  } else {
    if (slot.is_floating) return static_cast<Parameter>(*static_cast<double*>(at));
    return static_cast<Parameter>(*static_cast<std::int64_t*>(at));
  }
}

template <class Result, class... Parameters, std::size_t... index>
bool call_all(Result (*function)(Parameters...), std::uint64_t* words,
              std::index_sequence<index...>) {
  if (words[1] != sizeof...(Parameters)) return false;
  const Slot slots[] = {reinterpret_cast<Slot*>(words + header_words)[index]..., {}};
  if (!(suits<Parameters>(slots[index]) && ...)) return false;
  for (std::uint64_t call = 0, calls = words[0]; call < calls; ++call) {
    function(argument<Parameters>(slots[index], words, call)...);
  }
  return true;
}

template <class Result, class... Parameters>
int serve(Result (*function)(Parameters...), char** argv) {
  std::FILE* input = std::fopen(argv[1], "rb");
  if (input == nullptr || std::fseek(input, 0, SEEK_END) != 0) return EXIT_FAILURE;
  const std::size_t size = std::ftell(input);
  static void* words = std::malloc(size);
  if (std::fseek(input, 0, SEEK_SET) != 0 || std::fread(words, size, 1, input) != 1)
    return EXIT_FAILURE;
  if (!call_all(function, static_cast<std::uint64_t*>(words),
                std::index_sequence_for<Parameters...>())) {
    return wrong_signature;
  }
  std::FILE* output = std::fopen(argv[2], "wb");
  if (output != nullptr && std::fwrite(words, size, 1, output) == 1 && std::fclose(output) == 0)
    return EXIT_SUCCESS;
  std::perror("cannot write its results to the temporary folder");
  return EXIT_FAILURE;
}

#ifdef TILESIM_REFERENCE_MAIN
// Before the reference's own globals are made, since they could hang too.
__attribute__((constructor(101))) static void start_the_clock(int, char** argv) {
  alarm(std::atoi(argv[3]));
  std::setvbuf(stdout, nullptr, _IONBF, 0);
}
#endif

}  // namespace tilesim_reference
