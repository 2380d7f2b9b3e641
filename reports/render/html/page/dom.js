// Builds elements. Strings always become text nodes, so foreign text is never parsed as markup.

// el('td.number', {title: 'x'}, 'text', [more, children]); the attributes are optional, and
// children that are false, null or undefined are left out.
function el(spec, ...rest) {
  const [tag, ...classes] = spec.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  return fill(node, rest);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

function button(words, onclick) {
  return el('button', {type: 'button', onclick}, words);
}

function table(heads, rows) {
  const cell = (tag) => (content) => (/^T[DH]$/.test(content?.tagName) ? content : el(tag, content));
  return el('div.scroll', el('table',
    el('thead', el('tr', heads.map(cell('th')))),
    el('tbody', rows.map((row) => el('tr', row.map(cell('td')))))));
}

function factList(facts) {
  return el('dl', Object.entries(facts).map(([name, value]) => [el('dt', name), el('dd', value)]));
}

// `choices` are [value, words].
function chooser(label, choices, onchange) {
  const select = el('select', {'aria-label': label, onchange: () => onchange(select.value)},
    choices.map(([value, words]) => el('option', {value}, words)));
  return el('label', label, select);
}

// A <details> whose body is made when it is first opened.
function folded(spec, summary, makeBody, open = false) {
  const node = el(`details${spec}`, el('summary', summary));
  node.addEventListener('toggle', () => node.append(makeBody()), {once: true});
  node.open = open;
  return node;
}

// Shows `step` items at a time.
function gradually(spec, items, step, make) {
  let shown = 0;
  const more = button('', () => extend());
  const node = el(spec, more);
  const extend = () => {
    more.before(...items.slice(shown, shown + step).map((item, i) => make(item, shown + i)));
    shown += step;
    more.textContent = `Show more (${whole(items.length - shown)} left)`;
    more.hidden = shown >= items.length;
  };
  extend();
  return node;
}

function addSection(id, title, lead, ...content) {
  document.getElementById('sections').append(el('a', {href: `#${id}`}, title));
  document.querySelector('main').append(
    el('section', {id}, el('h2', title), lead && el('p.soft', lead), content));
}

// Only web addresses become links.
function webLink(address) {
  return /^https?:\/\//i.test(address) ? el('a', {href: address, rel: 'noreferrer'}, address) : address;
}
