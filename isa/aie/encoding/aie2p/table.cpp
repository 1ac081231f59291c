#include "isa/aie/encoding/notation.hpp"

namespace tilesim::aie::encoding {

constexpr Table aie2p_table{};

}  // namespace tilesim::aie::encoding
