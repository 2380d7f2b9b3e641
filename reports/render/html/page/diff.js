// Two runs side by side. The rows are the new run's, and `rows.before` are the old one's.

const MOST_TILES = 400;

function sideBySide(target) {
  const {before} = target;
  const versions = ['backend', 'device', 'driver', 'toolkit', 'library'];
  const side = (of, title) => [el('b', title), dateOf(of.run.started), ...versions.map((name) => {
    const text = (name === 'driver' ? `${of.key.driver_family} ` : '') + of.key[name];
    return before.key[name] === target.key[name] ? text : el('mark', text);
  }), outcomeBadges(of.summary)];
  const others = target.changedFacts.filter(({name}) => !versions.includes(name));
  return [
    table(['', 'Run of', 'Back end', 'Device', 'Driver', 'Toolkit', 'Library', 'Results'], [side(before, 'Old'), side(target, 'New')]),
    others.length > 0 && folded('.soft', `${countOf(others.length, 'other difference')} in the environment`, () =>
      table(['', 'Old', 'New'], others.map((fact) => [fact.name, el('code', fact.before || '(none)'), el('code', fact.after || '(none)')]))),
  ];
}

// One tile for each shape, which shows the most urgent change among its cases.
function lengthTiles(rows, list) {
  const ranks = Object.keys(CHANGES);
  const rank = (row) => (ranks.indexOf(rows.word('change', row)) + ranks.length + 1) % (ranks.length + 1);
  const shapes = new Map();
  for (const row of list) {
    const shape = rows.name[row].split('/')[2];
    if (!shapes.has(shape) || rank(row) < rank(shapes.get(shape))) shapes.set(shape, row);
  }
  const crowded = shapes.size > MOST_TILES;
  const tiles = [...shapes].filter(([, row]) => !crowded || isNews(rows, row)).sort(([, a], [, b]) => rows.points[a] - rows.points[b]);
  return [gradually('div.tiles', tiles, MOST_TILES, ([shape, row]) => {
    const {tone, sign, words} = isNews(rows, row) ? CHANGES[rows.word('change', row)] : {tone: 'idle', sign: '', words: rows.word('outcome', row)};
    return el(`a.tile.${tone}`, {href: caseAddress(rows, row), title: `${rows.name[row]}: ${words}`, ...(sign ? {} : {tabindex: -1})}, sign + shape);
  }), crowded && el('p.soft', `${whole(shapes.size - tiles.length)} other lengths did not change.`)];
}

function isNews(rows, row) {
  return rows.change[row] > 0 && rows.word('change', row) !== 'changed-bits';
}

function addLengths(rows) {
  const families = new Map();
  const passed = TOPIC_NAMES.indexOf('pass');
  for (const row of rows.where((each) => rows.points[each] > 0 && (rows.change[each] > 0 || rows.topic[each] === passed))) {
    getOrAdd(families, (rows.target[row] * 16 + rows.kind[row]) * 8 + rows.precision[row], () => []).push(row);
  }
  const broken = (list) => list.filter((row) => rows.word('change', row) === 'new-failure').length;
  const changed = [...families.values()].filter((list) => list.some((row) => isNews(rows, row)))
    .map((list) => ({list, broke: broken(list)})).sort((a, b) => b.broke - a.broke);
  const card = ({list, broke}) => el('div.card', captioned(
    `${rows.word('kind', list[0])} in ${rows.word('precision', list[0])}`,
    `${whole(broke)} of ${countOf(list.length, 'case')} broke${rows.targets.length > 1 ? ` · ${rows.targetOf(list[0]).label}` : ''}`,
    lengthTiles(rows, list)));
  const present = new Set(rows.change);
  const rest = families.size - changed.length;
  addSection('lengths', 'Which lengths changed', changed.length ? '' : 'None changed its verdict or its accuracy.', changed.length > 0 && [
    el('div.row.key', Object.entries(CHANGES).map(([change, {tone, sign, words}]) => tone !== 'idle' &&
      present.has(rows.words.change.indexOf(change)) && el(`span.tile.${tone}`, `${sign} ${words}`)), el('span.tile.idle', 'passes, with no change found'),
    rest > 0 && `Nothing changed in ${countOf(rest, 'other pair')} of kind and precision.`),
    gradually('div.stack', changed, 6, card)]);
}

function diffErrorPlots(rows, keep) {
  const sides = [rows.before, rows].map((of) => ({of, panels: errorPanels(of, (row) => keep(of, row))}));
  const ranges = sides.map(({of, panels}) => lengthRange(of, panels.values()));
  const range = {min: Math.min(ranges[0].min, ranges[1].min), max: Math.max(ranges[0].max, ranges[1].max)};
  return [...sides[1].panels.keys()].map((title) => sides.map(({of, panels}) =>
    errorPlot(of, `${of.isOld ? 'Old' : 'New'}: ${title}`, panels.get(title) ?? [], range, (row) => showCase(of, row))));
}
