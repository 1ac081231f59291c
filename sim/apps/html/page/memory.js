// Tile memory, a bank to a row, with the first bad access of each finding.
function badAccesses(findings) {
  return findings.flatMap(finding => {
    const [what, size, begin] = /^(\d+)-byte (?:load|store) at (0x[0-9a-f]+)/.exec(finding.message) ?? [];
    return what ? [{finding, what, begin: Number(begin), size: Number(size)}] : [];
  });
}

function memorySection(scope, {memory, findings, stack_bytes}) {
  const kinds = {input: hue(0), output: hue(4), global: hue(2), stack: hue(5)};
  const regions = [...memory.regions].sort((a, b) => a.begin - b.begin);
  const accesses = badAccesses(findings), bank_bytes = memory.bank_bytes;
  const range = ({begin, size}) => `${hex(begin)} to ${hex(begin + size - 1)}`;
  const banks = Array.from({length: memory.size / bank_bytes}, (_, index) => {
    const base = memory.begin + index * bank_bytes;
    const box = (selector, {begin, size}, tone, title, text) => {
      const from = Math.max(begin - base, 0), to = Math.min(begin + size - base, bank_bytes);
      const style = `left: ${100 * from / bank_bytes}%; width: ${100 * (to - from) / bank_bytes}%; --tone: ${tone}`;
      return from < to && el(selector, {style, title}, text);
    };
    return [el('span', `bank ${index} `, el('code.faint', hex(base))), el(
        'div.bank',
        regions.map(one => box('div.region', one, kinds[one.kind], `${one.name}, ${range(one)}`, one.name)),
        accesses.map(one => box('div.access', one, `var(--${one.finding.severity})`, one.finding.message)))];
  });
  const present = Object.entries(kinds).filter(([kind]) => regions.some(one => one.kind === kind));
  const marks = [...new Set(accesses.map(one => one.finding.severity))];
  const bytes = one => number(one.size) + (one.kind === 'stack' ? `, of which ${number(stack_bytes)} are predicted to be used` : '');
  return section(
      'Tile memory', el('div.lanes', banks),
      legend([...present, ...marks.map(severity => [`bad access (${severity})`, `var(--${severity})`])]),
      el('div.beside',
         table(['Region', 'Addresses', 'Bytes'], regions.map(one => [one.name, el('code', range(one)), bytes(one)])),
         accesses.length > 0 && el('div.accesses', table(['First bad access', 'Finding', 'At'], accesses.map(
             ({what, finding}) => [what, badge(finding.severity, finding.id), placeLink(scope, finding)])))));
}
