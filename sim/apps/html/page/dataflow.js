// The dataflow graph: a card for each object FIFO, with its occupancy, between the cores that use it.
const levelColour = (level, depth) => level === 0 ? 'var(--empty)' : level === depth ? 'var(--full)'
    : `color-mix(in srgb, var(--full) ${Math.round(15 + 45 * level / depth)}%, var(--paper))`;

// The share of the run that these ends spent with each number of objects.
function occupancyBar(ends) {
  const levels = ends[0].occupancy.map((_, level) => sum(ends.map(end => end.occupancy[level]))), whole = sum(levels);
  return el('div.bar', levels.map((cycles, level) => cycles > 0 && el('span', {
    title: `${counted(level, 'object')} for ${percent(cycles / whole)} of the run`,
    style: `width: ${100 * cycles / whole}%; background: ${levelColour(level, levels.length - 1)}`,
  })));
}

const depthChange = ({depth, depth_asked}) =>
  depth > 0 && depth !== depth_asked && `${depth < depth_asked ? 'cut' : 'raised'} from ${depth_asked}`;

// Where there are several FIFOs, their like ends share a row. What they hold matters once a run is stuck.
function fifoCard(name, fifos, is_stopped) {
  const ends = fifos.flatMap(fifo => sharesMemory(fifo) ? [{...fifo.ends[0], role: 'shared'}] : fifo.ends);
  const key = end => [end.role, shortKind(end), end.depth, end.depth_asked, end.occupancy.length, fifos.length === 1 && tileName(end)];
  const rows = [...groupedBy(ends, end => key(end).join()).values()].flatMap(alike => {
    const [end] = alike, where = alike.length > 1 ? `×${alike.length}` : tileName(end);
    const label = end.role === 'shared' ? `shared${alike.length > 1 ? ` ${where}` : ''}`
                                        : `${end.role === 'producer' ? 'from' : 'to'} ${shortKind(end)} ${where}`;
    const title = `peak ${most(alike.map(one => one.peak))} of a depth of ${end.depth}`;
    return [el('div.end', el('span', label), end.depth > 0 && [occupancyBar(alike), el('span', {title}, end.depth)]),
            is_stopped && end.occupancy.length > 0 && el('div.held', `stopped with ${rangeText(alike.map(one => one.held))} of ${end.depth}`),
            depthChange(end) && el('div.change', `its depth is ${depthChange(end)}`)].filter(Boolean);
  });
  const heading = el('div.name', el('b', {title: name}, name), el('span.faint', sizeText(fifos[0].ends[0].object_bytes)));
  return {box: el('div.node.fifo', heading, rows), width: 200, height: 28 + 16 * rows.length};
}

function coreCard(name, cores) {
  const busy = sum(cores.map(core => core.utilisation)) / cores.length;
  const box = el('div.node.core', {title: name, style: `--tone: ${loadColour(busy)}`},
                 el('b', cores.length > 1 ? `${cores.length} cores` : name), el('div', `${Math.round(100 * busy)}% busy`));
  return {box, width: 96, height: 42};
}

// `groups` says which cores, and which FIFOs, share a node.
function dataflowGraph({report, streams, cascades}, groups) {
  const nodes = new Map(), edges = new Map();
  for (const {name, members} of groups.fifos) {
    const node = fifoCard(name, members.map(at => report.fifos[at]), report.stopped);
    for (const at of members) nodes.set(report.fifos[at], node);
  }
  for (const {name, members} of groups.cores) {
    const node = coreCard(name, members.map(at => report.cores[at]));
    for (const at of members) nodes.set(tileName(report.cores[at]), node);
  }
  // A shim has a node for each way, so that the host does not close a cycle.
  const tileNode = (tile, sends) => {
    const key = tileName(tile) + (tile.row === 0 ? sends : '');
    if (!nodes.has(key)) nodes.set(key, {box: el('div.node', `${shortKind(tile)} ${tileName(tile)}`), width: 96, height: 26});
    return nodes.get(key);
  };
  const connect = (from, to, kind = 'flow', title = '') => {
    if (from === to) return;
    if (!edges.has(from)) edges.set(from, new Map());
    edges.get(from).set(to, {from, to, kind, title});
  };

  const ends = report.fifos.flatMap(fifo => fifo.ends.map(end => ({...end, fifo})));
  const pools = groupedBy(ends.filter(end => end.pool !== null), end => `${end.fifo.device} ${end.pool}`);
  for (const end of ends) {
    const produces = end.role === 'producer', own = nodes.get(end.fifo);
    const linked = (pools.get(`${end.fifo.device} ${end.pool}`) ?? []).filter(other => other.fifo !== end.fifo && other.role !== end.role);
    if (!produces) linked.forEach(other => connect(own, nodes.get(other.fifo)));
    if (linked.length > 0 || end.row === 0) continue;
    produces ? connect(tileNode(end), own) : connect(own, tileNode(end));
  }
  for (const {name, source, ends: targets} of streams) {
    const is_fifo = ends.some(end => end.role === 'producer' && !sharesMemory(end.fifo) && sameTile(end, source) && end.channel === source.channel);
    if (is_fifo || !source.is_data) continue;
    for (const target of targets) connect(tileNode(source, true), tileNode(target, false), 'flow', name);
  }
  for (const [from, to] of cascades) connect(tileNode(from), tileNode(to), 'cascade', 'a cascade');
  return {nodes: [...new Set(nodes.values())], edges: [...edges.values()].flatMap(leaving => [...leaving.values()])};
}

// From left to right, unless that overflows the page and downward is narrower.
function graphDrawn({nodes, edges}) {
  const page_width = 1090;
  const arrange = is_down => {
    for (const node of nodes) [node.along, node.across] = is_down ? [node.height, node.width] : [node.width, node.height];
    const {along, across} = layOut(nodes, edges, {layer_gap: is_down ? 30 : nodes.length > 30 ? 48 : 40, node_gap: 12});
    return is_down ? {is_down, width: across, height: along} : {is_down, width: along, height: across};
  };
  const {is_down, width, height} = arrange(arrange(false).width > Math.max(page_width, arrange(true).width));
  const xy = (along, across) => is_down ? [across, along] : [along, across];

  const drawn = edges.map(({stops, is_back, kind, title}) => {
    // One that leads back runs beside any that leads on.
    const centre = stop => stop.centre + (is_back ? 8 : 0), end = stop => stop.start + stop.along;
    const [first, last] = [stops[0], stops.at(-1)];
    const curves = stops.slice(1).map((stop, at) => {
      const middle = (end(stops[at]) + stop.start) / 2;
      const curve = `C${xy(middle, centre(stops[at]))} ${xy(middle, centre(stop))} ${xy(stop.start - 4, centre(stop))}`;
      return `${curve} L${xy(stop === last ? stop.start : end(stop), centre(stop))}`;
    });
    const head = is_back ? arrowHead(...xy(end(first), centre(first)), ...xy(-1, 0), 7) : arrowHead(...xy(last.start, centre(last)), ...xy(1, 0), 7);
    return svg(`g.${kind}`, title && svg('title', title), svg('path.wire', {d: `M${xy(end(first), centre(first))} ${curves.join(' ')}`}), svg('path.head', {d: head}));
  });
  for (const node of nodes) {
    const [left, top] = xy(node.start, node.centre - node.across / 2);
    Object.assign(node.box.style, {left: `${left}px`, top: `${top}px`, width: `${node.width}px`, height: `${node.height}px`});
    picksOut(node.box, drawn.filter((_, at) => edges[at].from === node || edges[at].to === node));
  }
  return el('div.graph', {style: `width: ${width}px; height: ${height}px`}, svg('svg', {width, height}, drawn), nodes.map(node => node.box));
}

function fifoTable({fifos, cycles}) {
  const share = (end, part) => end.occupancy.length > 0 && percent(part / Math.max(1, sum(cycles)));
  return el('div.ends', table(['FIFO', 'End', 'Object', 'Depth', 'Peak', 'Full', 'Empty', ''], fifos.flatMap(fifo => fifo.ends.filter(end => end.depth > 0).map(end => [
    fifo.name, `${end.role} ${tileName(end)}`, sizeText(end.object_bytes), [end.depth, depthChange(end) && `, ${depthChange(end)}`],
    end.occupancy.length > 0 && end.peak, share(end, end.full_cycles), share(end, end.empty_cycles), occupancyBar([end]),
  ]))));
}

function dataflowSection(view) {
  const {fifos, cores} = view.report, most_unfolded = 16;
  const apart = (list, nameOf) => list.map((one, at) => ({name: nameOf(one), members: [at]}));
  const unfolded = {fifos: apart(fifos, fifo => `'${fifo.name}'`), cores: apart(cores, core => core.name)};
  const count = groups => groups.fifos.length + groups.cores.length;
  if (count(unfolded) + view.streams.filter(one => one.source.is_data).length === 0) return null;
  const holder = el('div.scroll'), draw = is_folded => holder.replaceChildren(graphDrawn(dataflowGraph(view, is_folded ? view.groups : unfolded)));
  const folds = count(unfolded) > most_unfolded && count(view.groups) <= count(unfolded) / 2;
  draw(folds);
  return section(
      'Dataflow',
      folds && note(toggle('Show every FIFO and core', 'Fold those that are alike', is_shown => draw(!is_shown))), holder,
      fifos.length > 0 && [
        legend([['empty', levelColour(0, 2)], ['partly full', levelColour(1, 2)], ['full', levelColour(2, 2)]]),
        note('Each bar divides the run by how many objects that end of a FIFO held. Its depth is beside it.'),
        folder('details', el('a', 'Every end, in figures'), false, () => fifoTable(view.report)),
      ]);
}
