#include "sim/aie/schedule/swing_graph.hpp"

#include <llvm/IR/Instructions.h>

#include <algorithm>
#include <numeric>

#include "sim/aie/fitted.hpp"

namespace tilesim::schedule {
namespace {

// Only the last piece of a wide access steps its pointer, and the others read the same value.
Edges with_one_step_an_access(Edges edges, std::size_t count) {
  std::vector<unsigned> stepper(count);
  std::iota(stepper.begin(), stepper.end(), 0);
  const auto joins_pieces = [](const Edge& edge) {
    return edge.kind == Edge::Kind::step && edge.latency == 0;
  };
  for (const Edge& edge : llvm::reverse(edges)) {
    if (joins_pieces(edge)) stepper[edge.from] = stepper[edge.to];
  }
  std::erase_if(edges, joins_pieces);
  for (const Edge& edge : Edges(edges)) {
    if (edge.kind != Edge::Kind::step) continue;
    for (unsigned piece = edge.to + 1; piece <= stepper[edge.to]; ++piece) {
      if (stepper[piece] == stepper[edge.to])
        edges.push_back({edge.from, piece, edge.latency, edge.distance, edge.kind});
    }
  }
  return edges;
}

// The phi that an edge to the next trip goes through, if it is of a value or a pointer.
const llvm::PHINode* phi_of(const MachineBlock& block, const Edge& edge) {
  if (edge.distance == 0) return nullptr;
  if (edge.kind == Edge::Kind::step) return llvm::cast<llvm::PHINode>(block.code[edge.to].cursor);
  if (edge.kind != Edge::Kind::data) return nullptr;
  const auto* carrier = llvm::find_if(llvm::ArrayRef(block.code[edge.to].inputs), [&](Input input) {
    return llvm::is_contained(block.values[input.value].carried_from, block.code[edge.from].output);
  });
  return llvm::cast<llvm::PHINode>(block.values[carrier->value].live_in);
}

}  // namespace

SwingGraph::SwingGraph(const MachineBlock& block, const Edges& dependences)
    : nodes{.code = {}, .values = block.values, .target = block.target} {
  const Edges real = with_one_step_an_access(dependences, block.code.size());
  // A pointer that is both loaded and stored through has a phi for each.
  using Phi = std::pair<const llvm::PHINode*, bool>;
  const auto key = [&](const Edge& edge) {
    return Phi(phi_of(block, edge), block.code[edge.from].writes_memory());
  };
  std::vector<Phi> found;
  for (const Edge& edge : real) {
    if (key(edge).first != nullptr && !llvm::is_contained(found, key(edge)))
      found.push_back(key(edge));
  }
  std::ranges::stable_sort(found, [](const Phi& a, const Phi& b) {
    return a.first != b.first && a.first->comesBefore(b.first);
  });
  phis = found.size();
  for (const Phi& phi : found) nodes.code.push_back({"phi", phi.first, {}});

  // It counts every load against one slot.
  for (MachineInstruction instruction : block.code) {
    aie::Slots& slots = instruction.issue.slots;
    if (instruction.has(Kind::load) && (slots & aie::slot::lda) != 0) slots = aie::slot::lda;
    if (instruction.is_move()) slots = aie::slot::none;
    nodes.code.push_back(std::move(instruction));
  }

  for (const Edge& edge : real) {
    const unsigned from = phis + edge.from, to = phis + edge.to;
    if (key(edge).first == nullptr) {
      edges.push_back({from, to, std::max(edge.latency, 0), edge.distance, edge.kind});
      continue;
    }
    const unsigned phi = std::ranges::find(found, key(edge)) - found.begin();
    edges.push_back({from, phi, fitted::phis_keep_latency ? std::max(edge.latency, 1) : 1, 1});
    edges.push_back({phi, to, 0});
  }
  earliest = Graph(nodes.code.size(), edges).depths();
}

}  // namespace tilesim::schedule
