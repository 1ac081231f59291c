// Where an output's words are wrong, and by how much.
function wordMap({per_call, words, stretches, cut}, wrong) {
  // Past this many cells, each stands for several words, and is marked if any of them is.
  const most_cells = 1 << 14;
  const per_cell = 2 ** Math.max(0, Math.ceil(Math.log2(words / most_cells)));
  const cells = Math.ceil(words / per_cell), columns = Math.min(cells, cells > 4096 ? 128 : 64);
  const side = columns > 64 ? 4 : 8, marked = new Uint8Array(cells);
  for (const [begin, end] of stretches) marked.fill(1, Math.floor(begin / per_cell), Math.ceil(end / per_cell));

  const canvas = el('canvas.words', {width: columns * side, height: Math.ceil(cells / columns) * side});
  const pen = canvas.getContext('2d'), colours = [paint('--rule'), paint('--error')];
  marked.forEach((mark, cell) => {
    pen.fillStyle = colours[mark];
    pen.fillRect(cell % columns * side, Math.floor(cell / columns) * side, side - 1, side - 1);
  });
  canvas.onmousemove = ({offsetX, offsetY}) => {
    const shown = canvas.clientWidth / columns;
    const index = (Math.floor(offsetY / shown) * columns + Math.floor(offsetX / shown)) * per_cell;
    canvas.title = index < words ? `index ${index}: element ${index % per_call} of call ${Math.floor(index / per_call)}` : '';
  };
  return el('div', canvas, legend([[wrong, 'var(--error)']]),
            note(`${counted(columns * per_cell, 'word')} to a row`, per_cell > 1 && `, ${per_cell} to a cell`,
                 `, ${number(per_call)} to a call.`, cut && ` Nothing past index ${stretches.at(-1)[1]} is marked.`));
}

// Distances past 4 ulp share a row for each power of two.
function ulpHistogram(accuracies) {
  const rows = [];
  for (const [text, count] of accuracies.flatMap(one => Object.entries(one.ulp_histogram))) {
    const steps = Number(text), row = steps <= 4 ? steps : 2 + Math.ceil(Math.log2(steps));
    rows[row] = (rows[row] ?? 0) + count;
  }
  const label = row => row <= 4 ? row : row <= 22 ? `${number(2 ** (row - 3) + 1)} to ${number(2 ** (row - 2))}`
                                                  : `up to 2^${row - 2}`;
  const tallest = most(rows), nans = sum(accuracies.map(one => one.nan_mismatch));
  return el('div.histogram',
            table(['ulp', 'Words', ''], rows.flatMap((count, row) => [[label(row), number(count), bar({words: count}, tallest)]])),
            nans > 0 && note(`${counted(nans, 'word')} had a NaN on one side only.`));
}

function wrongWords(map, pattern, first, wrong, sides) {
  return [el('h3', map.name), pattern && el('p', pattern),
          el('div.beside', wordMap(map, wrong), first.length > 0 && table(
              ['Index', ...sides], first.map(pair => [pair.index, ...sides.map(side => String(pair[side]))])))];
}
