// What the last dispatch waited for, along its critical path, and what would shorten it.
const worksInOrder = ['compute', 'host-memory', 'stream', 'short-runs', 'task-start', 'sequence'];

function bottleneckSection({bottleneck, critical_path, advice, examined, cycles}) {
  if (!bottleneck) return null;
  const whole = Math.max(1, cycles.at(-1)), most_listed = 40;
  const byWork = steps => Object.fromEntries(worksInOrder.map(
      work => [work.replace('-', ' '), sum(steps.filter(step => step.work === work).map(step => step.cycles))]));
  const steps = critical_path.slice(0, most_listed);
  return section(
      ['The bottleneck: ', bottleneck],
      note(`The critical path${cycles.length > 1 ? ' of the last dispatch' : ''}, by what it was spent on.`,
           examined < 1 && ` Only its first ${percent(examined)} was judged.`),
      shares(byWork(critical_path)),
      advice.length > 0 && el('div.advice', table(['Saves', 'Cycles', 'If you'], advice.map(
          ({text, cycles_saved}) => [el('b', percent(cycles_saved / whole)), number(cycles_saved), text]))),
      folder('details', el('a', 'Who is on the path'), false, () => [
        el('div.steps', table(['Who', 'On', 'Cycles', ''], steps.map(
            step => [step.name, step.work.replace('-', ' '), number(step.cycles), bar(byWork([step]), steps[0].cycles)]))),
        critical_path.length > most_listed && note(`These are the longest ${most_listed} of ${critical_path.length}.`),
      ]));
}
