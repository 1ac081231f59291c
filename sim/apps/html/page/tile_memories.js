// The memory of each tile of a design, as one bar. Tiles that are laid out alike share it.
const poolOf = ({name}) => name.replace(/_buff_\d+$/, '');

// The objects of one FIFO share a colour, and a line of the legend.
function memoryBar(regions, {memory_bytes, banks}) {
  const hues = [0, 1, 4, 3, 6, 2], most_named = 8, share = bytes => `${100 * bytes / memory_bytes}%`;
  const pools = [...groupedBy(regions, one => one.is_reserved ? '' : poolOf(one))].map(([name, parts], at) => ({
    parts, tone: hue(name ? hues[at % hues.length] : 5),
    label: name ? `${name}: ${parts.length > 1 ? `${parts.length} × ` : ''}${sizeText(parts[0].bytes)}`
                : `stack${parts.length > 1 ? ' and globals' : ''}: ${sizeText(sum(parts.map(one => one.bytes)))}`,
  }));
  const boxes = pools.flatMap(({parts, tone}) => parts.map(one => el('div.region', {
    style: `left: ${share(one.address)}; width: ${share(one.bytes)}; --tone: ${tone}`,
    title: `${one.name}: ${number(one.bytes)} bytes at ${hex(one.address)}`,
  })));
  const seams = Array.from({length: banks - 1}, (_, at) => el('div.seam', {style: `left: ${100 * (at + 1) / banks}%`}));
  return el('div', el('div.bank', boxes, seams), legend(pools.slice(0, most_named).map(({label, tone}) => [label, tone])));
}

const regionTable = regions => el('div', el('h3', `Tile ${tileName(regions[0])}`), table(
    ['Buffer', 'Address', 'Bytes', 'Bank'], regions.map(one => [one.name, el('code', hex(one.address)), number(one.bytes), one.bank])));

// `folders` gains the folder of each tile, by its name.
function memoriesSection({report, device}, folders) {
  const all = [...report.reserved.map(one => ({...one, is_reserved: true})), ...report.buffers];
  all.sort((a, b) => (b.row > 1) - (a.row > 1) || a.column - b.column || a.row - b.row || a.address - b.address);
  const tiles = [...groupedBy(all, one => one.device + tileName(one)).values()];
  const has_devices = new Set(all.map(one => one.device)).size > 1;
  const layout = regions => [regions[0].device, shortKind(regions[0]), regions.map(one => [one.address, one.bytes])].join();
  return tiles.length > 0 && section('Tile memory', [...groupedBy(tiles, layout).values()].map(alike => {
    const [regions] = alike, [tile] = regions, kind = kindOf(device, tile), free = kind.memory_bytes - sum(regions.map(one => one.bytes));
    const label = `${shortKind(tile)} ${tileName(tile)}${alike.length > 1 ? ` and ${alike.length - 1} alike` : ''}${has_devices ? ` of ${tile.device}` : ''}`;
    const node = folder('details.memory', [el('a', label), memoryBar(regions, kind), el('span.faint', `${sizeText(free)} free`)],
                        false, () => el('div.beside', alike.map(regionTable)));
    for (const [one] of alike) folders.set(tileName(one), node);
    return node;
  }), note('Notches part the banks. A row opens to the addresses in each of its tiles.'));
}
