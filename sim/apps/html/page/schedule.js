// A loop's steady state: a row for each bundle, and a column for each issue slot.
function scheduleTable(scope, {ii, stages, schedule: {slots, instructions}}) {
  const most_rows = 512;
  const cells = Array.from({length: Math.min(ii, most_rows)}, () => slots.map(() => []));
  for (const one of instructions) {
    cells[one.cycle % ii]?.[one.slot].push(el(
        'div', {style: `--tone: ${hue(Math.floor(one.cycle / ii))}`},
        placeLink(scope, one, [one.name, one.line > 0 && !one.symbol && el('span.faint', ` :${one.line}`)])));
  }
  const use = slot => instructions.filter(one => one.slot === slot).length;
  const stages_used = [...new Set(instructions.map(one => Math.floor(one.cycle / ii)))];
  const is_empty = bundle => cells[bundle]?.every(cell => cell.length === 0);
  // Empty bundles that follow each other share a row.
  const row = (bundle, first) => {
    if (!is_empty(first)) return el('tr', el('td.faint', first), bundle.map(cell => el('td', cell)));
    if (is_empty(first - 1)) return null;
    let last = first;
    while (is_empty(last + 1)) ++last;
    return el('tr.faint', el('td', first, last > first && ` to ${last}`),
              el('td', {colSpan: slots.length}, last > first && `${last - first + 1} empty bundles`));
  };
  return [
    el('div.scroll', el(
        'table.schedule',
        el('tr', el('th', 'bundle'), slots.map((name, slot) => el('th', `${name} ${use(slot)}/${ii}`))),
        cells.map(row))),
    ii > most_rows && note(`These are the first ${most_rows} bundles.`),
    stages > 1 && legend(stages_used.map(stage => [`stage ${stage}`, hue(stage)])),
  ];
}

function loopsSection(scope, profile) {
  const loops = profile.loops.filter(loop => loop.schedule);
  return loops.length > 0 && section(`Hot loops, with ${loops.some(loop => loop.stages) ? 'predicted' : 'their'} schedules`, loops.map((loop, rank) => folder(
      'details',
      [placeLink(scope, loop), ` · ${counted(loop.cycles, 'cycle')} (${percent(loop.cycles / profile.cycles)})`,
       ` · II ${loop.ii}`, loop.stages && (loop.stages > 1 ? ` · ${loop.stages} stages` : ' · not pipelined')],
      rank === 0 && loop.ii <= 64,
      () => [note(`Bound: ${loop.schedule.bound}.`), scheduleTable(scope, loop)])));
}
