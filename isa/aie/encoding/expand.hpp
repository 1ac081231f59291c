#pragma once

#include <vector>

#include "isa/aie/encoding/form.hpp"
#include "isa/aie/encoding/notation.hpp"
#include "isa/aie/encoding/register_set.hpp"

namespace tilesim::aie::encoding {

/// Appends each form of the family.
void expand(const Family& family, const SlotRow& slot, const RegisterSet& registers,
            std::vector<Form>& forms);

}  // namespace tilesim::aie::encoding
