// What the sections of a design's page share. A tile is anything with a `column` and a `row`.
const tileName = ({column, row}) => `(${column}, ${row})`;
const sameTile = (a, b) => a.column === b.column && a.row === b.row;
const kindOf = (device, {row}) => device.kinds[Math.min(row, 2)];
const shortKind = ({row}) => ['shim', 'mem', 'core'][Math.min(row, 2)];
const sharesMemory = ({ends: [producer, consumer]}) => producer.pool !== null && producer.pool === consumer.pool;

function rangeText(values, text = number) {
  const [from, to] = [text(least(values)), text(most(values))];
  return from === to ? from : `${from} to ${to}`;
}

function sizeText(bytes) {
  const power = bytes < 1024 ? 0 : Math.min(3, Math.floor(Math.log2(bytes) / 10)), value = bytes / 1024 ** power;
  return `${Number(value.toFixed(value < 100 ? 1 : 0))} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

// Its tip is at (x, y), and it points along (dx, dy).
function arrowHead(x, y, dx, dy, length = 5) {
  const scale = length / Math.hypot(dx, dy), [back, down] = [dx * scale, dy * scale];
  return `M${x} ${y} l${-back - down / 2} ${-down + back / 2} l${down} ${-back} Z`;
}

// While the pointer is on `node`, those shapes stand out.
function picksOut(node, shapes) {
  node.onpointerenter = node.onpointerleave = ({type}) => {
    for (const shape of shapes) shape.classList.toggle('picked', type === 'pointerenter');
  };
}
