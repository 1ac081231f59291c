// A design's figures, and the sections of its page in order.
function designFigures({cycles, microseconds, share_of_peak, cores, stopped}) {
  return figures(
      [number(sum(cycles)), 'cycles, predicted'], cycles.length > 1 && [number(cycles.length), 'dispatches'],
      ...stopped ? [] : [
        [`${rangeText(microseconds, time => number(Math.round(time)))} µs`, 'from submit to wait'],
        cores.length > 0 && [percent(share_of_peak.compute), `of the peak compute of ${counted(cores.length, 'core')}`],
        [percent(share_of_peak.host_bandwidth), 'of peak host bandwidth'],
      ]);
}

// `folders` gains the folder of each core, by the name of its tile.
function coresSection(scope, {report, device, groups}, folders) {
  const busy = group => report.cores[group.busiest].utilisation;
  return groups.cores.length > 0 && section('Cores', [...groups.cores].sort((a, b) => busy(b) - busy(a)).map((group, rank) => {
    const {name, members, profile} = group, core = report.cores[group.busiest], own_scope = `${scope}c${rank}`;
    const stack = report.reserved.find(one => sameTile(one, core) && one.address === 0);
    const node = folder('details.core', [el('b', name), el('span.faint', ` · ${rangeText(members.map(at => report.cores[at].utilisation), percent)} busy`)], rank === 0, () => [
      members.length > 1 && note(`The figures are those of ${core.name}, the busiest of these.`),
      figures(core.intervals.length > 0 && [rangeText(core.intervals), `cycles in each of ${counted(core.intervals.length, 'interval')}`],
              [number(core.multiplies), 'vector multiplies'],
              [number(core.stack_bytes), `bytes of stack${stack ? `, of ${number(stack.bytes)}` : ''}`],
              [number(core.program_bytes), `bytes of program, of ${number(device.program_bytes)}`]),
      el('div.lanes', el('span', 'The run'), el('div', shares(core.cycles)), el('span', 'Its code'), el('div', shares(profile.causes))),
      sourceSection(own_scope, [], profile), loopsSection(own_scope, profile),
    ]);
    for (const at of members) folders.set(tileName(report.cores[at]), node);
    return node;
  }));
}

// Of channels that behave alike, the first stands for the rest until they are asked for.
function designTimeline({report, groups, tracks}) {
  const most_unfolded = 24, cores = report.cores.length;
  const channels = groups.channels.flatMap(({members}) => members.map(
      (at, rank) => ({...tracks[cores + at], is_spare: rank > 0 && tracks.length > most_unfolded})));
  return tracks.length > 0 && timelineSection([...tracks.slice(0, cores), ...channels], sum(report.cycles));
}

function designSections(scope, view) {
  const cores = new Map(), memories = new Map();
  const select = tile => {
    const found = [cores, memories].map(folders => folders.get(tileName(tile))).filter(Boolean);
    for (const node of found) node.open = true;
    found[0]?.scrollIntoView({behavior: 'smooth'});
  };
  return [bottleneckSection(view.report), dataflowSection(view), floorPlanSection(view, select),
          designTimeline(view), memoriesSection(view, memories), coresSection(scope, view, cores)];
}
