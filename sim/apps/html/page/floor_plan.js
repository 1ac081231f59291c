// The array from above: each tile over its stream switch, and each stream along its real path.
const cell = {width: 136, height: 110};
const tileBox = {x: 4, y: 4, width: 78, height: 45}, switchBox = {x: 20, y: 57, width: 112, height: 48};

const loadSteps = [0.1, 0.3, 0.6, 0.85];
const loadColour = share => `var(--load${loadSteps.filter(step => share >= step).length})`;

// Where a port meets the edge of its switch, and the way in from there. Words leave by a master.
function portOf(row, [bundle, channel], is_master) {
  const [left, top] = [switchBox.x, switchBox.y], [right, bottom] = [left + switchBox.width, top + switchBox.height];
  const northward = 88 + 4 * channel, southward = 116 + 4 * channel;
  const eastward = 63 + 5 * channel, westward = 84 + 5 * channel;
  const fromAbove = x => ({x, y: top, dx: 0, dy: 1});
  switch (bundle) {
    case 'North': return fromAbove(is_master ? northward : southward);
    // A shim has more of these than other tiles, and its DMA is among them.
    case 'South': return {x: (is_master ? southward : northward) - (row === 0 ? 10 : 0), y: bottom, dx: 0, dy: -1};
    case 'East': return {x: right, y: is_master ? eastward : westward, dx: -1, dy: 0};
    case 'West': return {x: left, y: is_master ? westward : eastward, dx: 1, dy: 0};
    case 'DMA': return fromAbove((is_master ? 25 : 55) + (row === 1 ? 4 : 7) * channel);
    case 'Core': return fromAbove(is_master ? 39 : 69);
    case 'Trace': return fromAbove(79 - 4 * channel);
    default: return fromAbove(is_master ? 49 : 52);
  }
}

// How far a stream goes on outside a switch: to the next one, to the host, or up to its own tile.
function reachOf(bundle, row) {
  if (bundle === 'East' || bundle === 'West') return cell.width - switchBox.width;
  if (bundle === 'South' && row === 0) return 14;
  return bundle === 'North' || bundle === 'South' ? cell.height - switchBox.height : switchBox.y - tileBox.y - tileBox.height;
}

const isLocal = (bundle, row) => !['North', 'East', 'West', 'South'].includes(bundle) || (bundle === 'South' && row === 0);

// From its slave, across the switch, and on along its master's wire.
function crossingShapes({row, slave, master}, corner) {
  const [from, to] = [portOf(row, slave, false), portOf(row, master, true)];
  const inward = (port, by) => `${corner.x + port.x + by * port.dx} ${corner.y + port.y + by * port.dy}`;
  const is_turn = from.dx * to.dx + from.dy * to.dy === 0, reach = reachOf(master[0], row);
  const bend = port => is_turn ? Math.abs(port.dx * (to.x - from.x) + port.dy * (to.y - from.y)) * 0.9 : 24;
  const start = inward(from, isLocal(slave[0], row) ? -reachOf(slave[0], row) : 0);
  return {
    line: `M${start} L${inward(from, 0)} C${inward(from, bend(from))} ${inward(to, bend(to))} ${inward(to, 0)} L${inward(to, -reach)}`,
    head: isLocal(master[0], row) && arrowHead(corner.x + to.x - reach * to.dx, corner.y + to.y - reach * to.dy, -to.dx, -to.dy),
  };
}

// The bytes that one wire could have carried.
const capacityOf = ({device, report}) => Math.max(1, sum(report.cycles)) * device.stream_bytes_per_cycle;

// Each stream gains its `shape`.
function streamsDrawn(streams, capacity, cornerOf) {
  // Packets of several streams may share a wire.
  const wire = crossing => `${tileName(crossing)} ${crossing.master}`, carried = new Map();
  for (const {crossings, bytes} of streams) {
    for (const one of crossings) carried.set(wire(one), (carried.get(wire(one)) ?? 0) + bytes);
  }
  return streams.map(stream => {
    const {name, bytes, packets, ends, crossings} = stream;
    const shapes = crossings.map(one => ({...crossingShapes(one, cornerOf(one)), load: carried.get(wire(one)) / capacity}));
    return stream.shape = svg(
        'g.stream',
        svg('title', `${name} to ${ends.map(tileName).join(', ')}\n${sizeText(bytes)}${packets ? ' in packets' : ''}, ` +
                     `${percent(bytes / capacity)} of what a stream can carry`),
        svg('path.target', {d: shapes.map(({line}) => line).join('')}),
        shapes.map(({line, head, load}) => svg(
            load > 0 ? 'g' : 'g.unused', load > 0 && {style: `color: ${loadColour(load)}`},
            svg('path.wire', {d: line}), head && svg('path.head', {d: head}))));
  });
}

// Pointing at a row picks out its stream.
function streamTable(streams, capacity) {
  const node = table(['Stream', 'To', 'Carried', 'Load', ''], streams.map(({name, ends, bytes, packets}) => [
    [name, packets && el('span.faint', ' in packets')], ends.length > 2 ? `${ends.length} ports` : ends.map(tileName).join(', '),
    sizeText(bytes), percent(bytes / capacity),
    el('div.bar', el('span', {style: `width: ${100 * bytes / capacity}%; background: ${loadColour(bytes / capacity)}`})),
  ]));
  [...node.querySelectorAll('tr')].slice(1).forEach((row, at) => picksOut(row, [streams[at].shape]));
  return el('div.streams', node);
}

// Shared memory and cascades go from one tile straight to its neighbour.
function neighbourLink(kind, title, offset, [from, to]) {
  const [dx, dy] = [Math.sign(to.x - from.x), Math.sign(to.y - from.y)];
  const side = (corner, sign) => ({
    x: corner.x + tileBox.x + (dx === 0 ? offset : sign * dx > 0 ? tileBox.width : 0),
    y: corner.y + tileBox.y + (dy === 0 ? 2 * offset + 6 : sign * dy > 0 ? tileBox.height : 0),
  });
  const [start, end] = [side(from, 1), side(to, -1)];
  return svg(`g.${kind}`, svg('title', title), svg('path.wire', {d: `M${start.x} ${start.y} L${end.x} ${end.y}`}),
             svg('path.head', {d: arrowHead(end.x, end.y, end.x - start.x, end.y - start.y, 8)}));
}

function tileDrawn(tile, {report, device}, {x, y}, onclick) {
  const here = list => list.filter(one => sameTile(one, tile));
  const [core] = here(report.cores), channels = here(report.channels), kind = kindOf(device, tile);
  const used = most([...groupedBy(here([...report.buffers, ...report.reserved]), one => one.device).values()]
                        .map(regions => sum(regions.map(one => one.bytes))));
  const is_used = Boolean(core) || channels.length > 0 || used > 0;
  const figure = core ? `${Math.round(100 * core.utilisation)}% busy`
                      : tile.row === 0 ? sizeText(sum(channels.map(one => one.bytes))) : `${Math.ceil(100 * used / kind.memory_bytes)}% full`;
  const facts = [`${kind.name} ${tileName(tile)}`, used > 0 && `${number(used)} of ${number(kind.memory_bytes)} bytes in use`,
                 ...[...here(report.cores), ...channels].map(one => `${one.name}: ${percent(one.utilisation)} busy`)];
  const gauge = {x: 9, y: 40, height: 4}, gauge_width = tileBox.width - 10;
  return svg(is_used ? 'g.tile' : 'g.tile.unused', {transform: `translate(${x} ${y})`},
             svg('rect.ground', {x: 1, y: 1, width: cell.width - 2, height: cell.height - 2, rx: 6}),
             svg('rect.switch', {...switchBox, rx: 4}),
             svg('g.body', used > 0 && {onclick}, svg('title', facts.filter(Boolean).join('\n')),
                 svg('rect', {...tileBox, rx: 4}, core && {style: `--tone: ${loadColour(core.utilisation)}`}),
                 svg('text.faint', {x: 9, y: 18}, `${shortKind(tile)} ${tileName(tile)}`),
                 is_used && svg('text.figure', {x: 9, y: 34}, figure),
                 tile.row === 0 && is_used && svg('text.faint.small', {x: 9, y: 45}, 'moved'),
                 used > 0 && [svg('rect.gauge', {...gauge, width: gauge_width}),
                              svg('rect.gauge.used', {...gauge, width: gauge_width * used / kind.memory_bytes})]));
}

// Only the columns and rows that the design reaches are drawn. `select` takes a tile that was clicked.
function floorPlanSection(view, select) {
  const {report, cascades} = view, capacity = capacityOf(view);
  const streams = view.streams.map(one => ({...one})).sort((a, b) => b.bytes - a.bytes);
  const reached = [...report.cores, ...report.channels, ...report.buffers, ...streams.flatMap(one => one.crossings)];
  if (reached.length === 0) return null;
  const first = least(reached.map(tile => tile.column));
  const columns = most(reached.map(tile => tile.column)) - first + 1, rows = most(reached.map(tile => tile.row)) + 1;
  const cornerOf = ({column, row}) => ({x: (column - first) * cell.width, y: (rows - 1 - row) * cell.height});
  const tiles = Array.from({length: columns * rows}, (_, at) => ({column: first + at % columns, row: Math.floor(at / columns)}));
  const shared = report.fifos.filter(fifo => sharesMemory(fifo) && !sameTile(...fifo.ends));
  const width = columns * cell.width, host = rows * cell.height + 9;
  const plan = svg(
      'svg.plan', {viewBox: `0 0 ${width} ${host + 24}`, width},
      svg('rect.host', {x: 1, y: host, width: width - 2, height: 22, rx: 6}), svg('text.faint', {x: 9, y: host + 15}, 'host memory'),
      tiles.map(tile => tileDrawn(tile, view, cornerOf(tile), () => select(tile))),
      streamsDrawn(streams, capacity, cornerOf).reverse(),
      shared.map(({name, ends}) => neighbourLink('shared', `'${name}', in shared memory`, 4, ends.map(cornerOf))),
      cascades.map(ends => neighbourLink('cascade', `the cascade from ${ends.map(tileName).join(' to ')}`, 12, ends.map(cornerOf))));
  const percents = [0, ...loadSteps, 1].map(step => Math.round(100 * step));
  const list = () => streams.length > 0 && streamTable(streams, capacity), has_room = columns <= 4;
  return section(
      'The array', el('div.beside', plan, has_room && list()),
      legend([...percents.slice(1).map((to, step) => [`${percents[step]} to ${to}%`, `var(--load${step})`]),
              streams.some(one => one.bytes === 0) && ['unused', 'var(--c5)'],
              shared.length > 0 && ['shared memory', 'var(--c2)'], cascades.length > 0 && ['cascade', 'var(--c3)']].filter(Boolean)),
      note('Each tile stands above its stream switch, and its bar is its memory. Colour is load, over the whole run. ',
           'Point at a stream to follow it, or click a tile.'),
      !has_room && folder('details', el('a', 'Every stream, by load'), false, list));
}
