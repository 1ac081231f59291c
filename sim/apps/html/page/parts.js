// What every section is built from. Text only ever becomes a text node or a property.

// Words stay as they were written, since a number would lose the sign of zero and an int64's last bits.
const verbatim = new Set(['got', 'expected', 'base', 'current', 'seed']);
const data = JSON.parse(document.getElementById('data').textContent,
                        (key, value, context) => verbatim.has(key) && typeof value === 'number' ? context?.source ?? value : value);

// el('td.count', {title}, children...). Children may be nested, and false or null ones are left out.
function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(' ');
  for (const child of children.flat(Infinity)) {
    if (child?.constructor === Object) Object.assign(node, child);
    else if (child !== false && child != null) node.append(child);
  }
  return node;
}

// Likewise, with attributes in place of properties. A function is a handler.
function svg(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElementNS(document.getElementById('svg').content.firstChild.namespaceURI, tag);
  node.classList.add(...classes);
  for (const child of children.flat(Infinity)) {
    if (child?.constructor !== Object) {
      if (child) node.append(child);
      continue;
    }
    for (const [name, value] of Object.entries(child)) {
      if (typeof value === 'function') node[name] = value;
      else node.setAttribute(name, value);
    }
  }
  return node;
}

function groupedBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const number = value => value.toLocaleString('en-US');
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
const hex = value => `0x${value.toString(16)}`;
const sum = values => values.reduce((a, b) => a + b, 0);
const most = values => values.reduce((a, b) => Math.max(a, b), 0);
const least = values => values.reduce((a, b) => Math.min(a, b), Infinity);
const percent = share => share > 0 && share < 0.001 ? '<0.1%' : `${(100 * share).toFixed(1)}%`;
const spaced = name => name.replaceAll('_', ' ');
const hue = index => `var(--c${index % 7})`;
const paint = name => getComputedStyle(document.body).getPropertyValue(name);

const note = (...text) => el('p.faint', text);
const badge = (tone, text) => el(`span.badge.${tone}`, text);
const section = (title, ...parts) => el('section', el('h2', title), parts);

function figures(...pairs) {
  return el('div.figures', pairs.filter(Boolean).map(
      ([value, label]) => el('div', el('b', value), el('span.faint', label))));
}

function table(headings, rows) {
  return el('div.scroll', el('table', el('tr', headings.map(text => el('th', text))),
                             rows.map(cells => el('tr', cells.map(cell => el('td', cell))))));
}

function legend(pairs) {
  return el('div.legend', pairs.map(
      ([text, colour]) => el('span', el('i', {style: `background: ${colour}`}), text)));
}

// `parts` is cycles by name. The bar is full at `whole`.
function bar(parts, whole) {
  return el('div.bar', Object.entries(parts).map(([name, count], index) => count > 0 && el('span', {
    title: `${spaced(name)}: ${number(count)}`,
    style: `width: ${100 * count / whole}%; min-width: 1px; background: ${hue(index)}`,
  })));
}

function shares(parts) {
  const whole = sum(Object.values(parts));
  return [bar(parts, whole), legend(Object.entries(parts).flatMap(([name, count], index) =>
      count ? [[`${spaced(name)} ${percent(count / whole)}`, hue(index)]] : []))];
}

// A button that calls `change` with true and with false in turn.
function toggle(to_show, to_hide, change) {
  let is_shown = false;
  const button = el('button', to_show);
  button.onclick = () => {
    is_shown = !is_shown;
    button.textContent = is_shown ? to_hide : to_show;
    change(is_shown);
  };
  return button;
}

// A <details> that builds its body when it is first opened.
function folder(selector, heading, open, body) {
  const node = el(selector, {open}, el('summary', heading));
  const fill = () => node.open && node.children.length === 1 && node.append(el('div', body()));
  node.addEventListener('toggle', fill);
  fill();
  return node;
}
