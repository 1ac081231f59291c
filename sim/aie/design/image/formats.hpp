// The reader of each format. Each throws BadRequest.
#pragma once

#include "sim/aie/design/image/container.hpp"
#include "sim/aie/design/image/file_part.hpp"

namespace tilesim::design {

Container read_xclbin(const FilePart& file);
Pdi read_pdi(std::string name, const FilePart& image);

/// The commands of the CDO at the start of `cdo`, which is a part of `image`.
void read_cdo(const FilePart& image, const FilePart& cdo, std::vector<Transaction>& transactions);
/// The same, where xclbinutil has put `command_bytes` of commands before all their data.
void read_transformed_cdo(const FilePart& image, const FilePart& cdo, std::uint32_t command_bytes,
                          std::vector<Transaction>& transactions);

bool is_stream_header(std::uint32_t first_word);
Stream read_stream(std::string name, const FilePart& bytes);
/// The stream that mlir-aie wrote until June 2024.
bool is_dpu_sequence_header(std::uint32_t first_word, std::uint32_t second_word);
Stream read_dpu_sequence(std::string name, const FilePart& bytes);

/// The bytes of the first words that `text` spells in hex, as far as it does.
std::string leading_hex_words(std::string_view text, unsigned count);
/// The bytes of all of them.
std::string read_hex_words(const FilePart& text);

/// An ELF file that holds streams, as aiebu writes it.
bool is_stream_elf(std::string_view contents);
bool is_full_elf(std::string_view contents);
Container read_stream_elf(const FilePart& file);

}  // namespace tilesim::design
