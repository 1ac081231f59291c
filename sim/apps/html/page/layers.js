// Lays a directed graph out in layers. Each node has `along` and `across`, its sizes with and
// against the flow, and gains `start` and `centre` on those two axes.

// Every edge leads onward in this order, but for those that close a cycle.
function flowOrder(nodes, edges) {
  const order = [], seen = new Set(), leaving = groupedBy(edges, edge => edge.from), fed = new Set(edges.map(edge => edge.to));
  const visit = node => {
    if (seen.has(node)) return;
    seen.add(node);
    for (const {to} of leaving.get(node) ?? []) visit(to);
    order.unshift(node);
  };
  [...nodes.filter(node => !fed.has(node)), ...nodes].forEach(visit);
  return order;
}

// An end of the graph comes as early as it can, and every other node as late.
function assignLayers(order, onward) {
  const next = groupedBy(onward, edge => edge.from), after = node => (next.get(node) ?? []).map(edge => edge.to);
  for (const node of order) node.layer = 0;
  for (const node of order) {
    for (const later of after(node)) later.layer = Math.max(later.layer, node.layer + 1);
  }
  for (const node of [...order].reverse()) {
    if (next.has(node)) node.layer = least(after(node).map(later => later.layer)) - 1;
  }
}

// Moves each node as near to where it is `wanted` as its neighbours allow. Those that touch move as one.
function spread(layer, gap) {
  layer.sort((a, b) => a.wanted - b.wanted);
  const blocks = [];
  for (const node of layer) {
    let block = {nodes: [node], size: node.across + gap, start: node.wanted - node.across / 2};
    while (blocks.length > 0 && blocks.at(-1).start + blocks.at(-1).size > block.start) {
      const last = blocks.pop(), nodes = [...last.nodes, ...block.nodes];
      const start = (last.start * last.nodes.length + (block.start - last.size) * block.nodes.length) / nodes.length;
      block = {nodes, size: last.size + block.size, start};
    }
    blocks.push(block);
  }
  for (let {nodes, start} of blocks) {
    for (const node of nodes) {
      node.centre = start + node.across / 2;
      start += node.across + gap;
    }
  }
}

// Gives each edge its `stops`: its two ends, in the order of their layers, and a point in each layer between.
function layOut(nodes, edges, {layer_gap, node_gap}) {
  const order = flowOrder(nodes, edges), rank = new Map(order.map((node, at) => [node, at]));
  for (const edge of edges) edge.is_back = rank.get(edge.from) > rank.get(edge.to);
  const onward = edges.map(({from, to, is_back}) => is_back ? {from: to, to: from} : {from, to});
  assignLayers(order, onward);
  onward.forEach(({from, to}, at) => {
    const between = Array.from({length: to.layer - from.layer - 1}, (_, step) => ({layer: from.layer + 1 + step, along: 0, across: 0}));
    edges[at].stops = [from, ...between, to];
  });
  const all = [...new Set([...nodes, ...edges.flatMap(edge => edge.stops)])];
  const layers = [...groupedBy(all, node => node.layer)].sort(([a], [b]) => a - b).map(([, layer]) => layer);
  for (const node of all) Object.assign(node, {before: [], after: [], wanted: 0});
  for (const {stops} of edges) {
    stops.slice(1).forEach((stop, at) => { stop.before.push(stops[at]); stops[at].after.push(stop); });
  }

  layers.forEach(layer => spread(layer, node_gap));
  for (const side of ['before', 'after', 'before', 'after', 'before']) {
    for (const layer of side === 'before' ? layers : [...layers].reverse()) {
      for (const node of layer) node.wanted = node[side].length ? sum(node[side].map(one => one.centre)) / node[side].length : node.centre;
      spread(layer, node_gap);
    }
  }

  const edge = least(all.map(node => node.centre - node.across / 2));
  let start = 0;
  for (const layer of layers) {
    const along = most(layer.map(node => node.along));
    for (const node of layer) {
      node.along ||= along;
      Object.assign(node, {centre: node.centre - edge, start: start + (along - node.along) / 2});
    }
    start += along + layer_gap;
  }
  return {along: start - layer_gap, across: most(all.map(node => node.centre + node.across / 2))};
}
