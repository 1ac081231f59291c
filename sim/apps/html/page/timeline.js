// A row for each track, of spans [begin, end, state]. Dragging across the rows zooms in.
// A track that `is_spare` is hidden until it is asked for.
function timelineSection(tracks, cycles) {
  const width = 1000, order = ['busy', 'lock', 'stream', 'cascade', 'starting'];
  const labels = {lock: 'waits for a lock', stream: 'waits for a stream', cascade: 'waits for the cascade'};
  const states = order.filter(state => tracks.some(track => track.spans.some(span => span[2] === state)));
  const canvases = tracks.map(() => el('canvas.track', {width, height: 20})), axis = el('div.axis');
  const names = tracks.map(track => el('span', track.name)), spares = tracks.filter(track => track.is_spare).length;
  let from, to, anchor_at = null;

  // A column is shared among the states in proportion, so that short spans are not overdrawn.
  function drawTrack({spans}, pen) {
    const scale = width / (to - from), filled = new Float64Array(width);
    pen.clearRect(0, 0, width, 20);
    for (const state of states) {
      const share = new Float64Array(width);
      for (const [begin, end, own] of spans) {
        if (own !== state) continue;
        const left = Math.max(0, (begin - from) * scale), right = Math.min(width, (end - from) * scale);
        for (let x = Math.floor(left); x < right; ++x) share[x] += Math.min(right, x + 1) - Math.max(left, x);
      }
      pen.fillStyle = paint(`--c${order.indexOf(state)}`);
      share.forEach((part, x) => pen.fillRect(x, 20 * (1 - (filled[x] += part)), 1, 20 * part));
    }
  }

  function show(begin, end) {
    [from, to] = [begin, end];
    tracks.forEach((track, index) => canvases[index].hidden || drawTrack(track, canvases[index].getContext('2d')));
    axis.replaceChildren(...[0, 1, 2, 3, 4].map(tick => el('span', number(Math.round(from + (to - from) * tick / 4)))));
  }

  function showSpares(are_shown) {
    tracks.forEach((track, index) => names[index].hidden = canvases[index].hidden = Boolean(track.is_spare) && !are_shown);
    show(from, to);
  }

  const cycleAt = ({offsetX, target}) =>
    Math.round(from + (to - from) * Math.min(1, Math.max(0, offsetX / target.clientWidth)));
  for (const canvas of canvases) {
    canvas.onpointerdown = event => { anchor_at = cycleAt(event); canvas.setPointerCapture(event.pointerId); };
    canvas.onpointermove = event => { canvas.title = `cycle ${number(cycleAt(event))}`; };
    canvas.onpointerup = event => {
      const ends = [anchor_at ?? cycleAt(event), cycleAt(event)].sort((a, b) => a - b);
      anchor_at = null;
      if (ends[1] - ends[0] > Math.max(4, (to - from) / 300)) show(...ends);
    };
  }
  [from, to] = [0, Math.max(cycles, 1)];
  showSpares(false);
  return section(
      'Timeline, in predicted cycles',
      note('Drag across a row to zoom in. ', el('button', {onclick: () => show(0, Math.max(cycles, 1))}, 'Show the whole run'),
           spares > 0 && [' · ', toggle(`Show ${number(spares)} more that are like these`, 'Hide those that are alike', showSpares)]),
      el(tracks.length > 24 ? 'div.lanes.timeline.dense' : 'div.lanes.timeline',
         names.map((name, index) => [name, canvases[index]]), el('span'), axis),
      legend(states.map(state => [labels[state] ?? state, hue(order.indexOf(state))])),
      tracks.filter(track => track.cut).map(
          track => note(`Nothing is recorded for ${track.name} after cycle ${number(track.spans.at(-1)?.[1] ?? 0)}.`)));
}
