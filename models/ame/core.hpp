#pragma once

#include "models/ame/job.hpp"
#include "models/ame/pipeline.hpp"

// Joins the interpreter, the matrix unit's function and the host. Neither needs SystemC.
namespace tilesim::models::ame {

Stop run_core(const Job& job, Pipeline& pipeline, Statistics& statistics);
Stop run_core_untimed(const Job& job, Statistics& statistics);

}  // namespace tilesim::models::ame
