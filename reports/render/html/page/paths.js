// Which of the library's code each case used. A case's route is the set of its paths.

const SHAPES = {
  'one axis': (name) => !name.split('/')[2].includes('x'),
  'one axis, no options': (name) => /^\w+\/\w+\/\d+$/.test(name),
  'several axes': (name) => name.split('/')[2].includes('x'),
  'all': () => true,
};
const MOST_PASSES_DRAWN = 5000;

function hasFailed(rows, row) {
  return OUTCOMES[rows.word('outcome', row)].tone === 'bad';
}

function describeRoute(rows, row) {
  const [first, ...others] = rows.paths(row);
  if (!first) return 'no path was reported';
  return (first.length > 70 ? `${first.slice(0, 70)}…` : first) + (others.length ? ` and ${others.length} more` : '');
}

// Routes are numbered by their shortest case, so a library's choices read as steps up to the right.
function routePlot(rows, list) {
  if (!list.length) return el('p.soft', 'No such case was judged.');
  list.sort((a, b) => rows.points[a] - rows.points[b]);
  const levels = new Map([[0, 0]]);
  const step = Math.ceil(list.length / MOST_PASSES_DRAWN);
  const passes = [], failures = [];
  list.forEach((row, i) => {
    const isFirst = !levels.has(rows.route[row]);
    const point = {x: rows.points[row], y: getOrAdd(levels, rows.route[row], () => levels.size), row};
    if (hasFailed(rows, row)) failures.push(point);
    else if (isFirst || i % step === 0) passes.push(point);
  });
  const note = `${countOf(list.length, 'case')} on ${countOf(levels.size - 1, 'route')}, and ${countOf(failures.length, 'failure')}`;
  return captioned('The route of each length', note, plot('The route of each length', () => ({
    type: 'scatter',
    data: {datasets: [
      {data: failures, clip: 8, pointStyle: 'crossRot', pointRadius: 5.5, borderWidth: 2, hoverBorderWidth: 2, hoverRadius: 7, borderColor: colour('bad')},
      {data: passes, clip: 8, pointRadius: passes.length > 600 ? 2 : 3, borderWidth: 0,
        backgroundColor: passes.map(({y}) => `${colour(seriesName(y % 2))}b0`)},
    ]},
    options: rowPlotOptions(rows, {
      x: logAxis('length (points per transform)', brief, lengthRange(rows, [list])),
      y: axis('route', {min: 0, ticks: {precision: 0, callback: (level) => level || 'none'}}),
    }, (row) => `${rows.word('outcome', row)}, ${describeRoute(rows, row)}`, (row) => showCase(rows, row)),
  })));
}

function growthPlot(rows, target) {
  const {routes} = target.pathTable;
  const seen = new Set(), growth = [{x: 0, y: 0}];
  const cases = target.end - target.first;
  for (let row = target.first; row < target.end; row++) {
    for (const path of routes[rows.route[row]]) seen.add(path);
    if (seen.size > growth.at(-1).y) growth.push({x: row - target.first + 1, y: seen.size});
  }
  const late = seen.size - growth.findLast(({x}) => x <= cases - Math.floor(cases / 10)).y;
  growth.push({x: cases, y: seen.size});
  const note = `${countOf(seen.size, 'path')}, of which the last tenth of the cases found ${whole(late)}`;
  return captioned('Paths found so far', note, plot('Paths found so far', () => ({
    type: 'scatter',
    data: {datasets: [{data: growth, showLine: true, stepped: true, pointRadius: 0, borderWidth: 2, borderColor: colour(seriesName(0))}]},
    options: {parsing: false, plugins: {legend: {display: false}}, scales: {
      x: axis('cases', {min: 0, max: cases, ticks: {precision: 0}}), y: axis('distinct paths', {min: 0, ticks: {precision: 0}}),
    }},
  })));
}

function addPaths(rows) {
  const guided = [...rows.targets.keys()].filter((position) => rows.targets[position].pathTable.names.length > 0);
  const missing = rows.targets.filter(({environment}) => environment.paths?.missing).map(({label, environment}) =>
    el('p.notice.idle', `${label} reported no paths: ${environment.paths.missing}.`));
  if (!guided.length) return missing.length && addSection('paths', 'Paths', '', missing);
  const shown = (row) => rows.points[row] > 0 && guided.includes(rows.target[row]) && (rows.route[row] > 0 || hasFailed(rows, row));
  const candidates = rows.where(shown);
  // The plot opens where there is something to see.
  const first = candidates.find((row) => hasFailed(rows, row)) ?? candidates[0];
  const choice = {
    target: rows.target[first], kind: rows.word('kind', first), precision: rows.word('precision', first),
    shape: Object.keys(SHAPES).find((shape) => SHAPES[shape](rows.name[first])),
  };
  const body = el('div.columns');
  const draw = () => {
    const list = candidates.filter((row) => rows.target[row] === Number(choice.target) && SHAPES[choice.shape](rows.name[row]) &&
      ['kind', 'precision'].every((column) => !choice[column] || rows.word(column, row) === choice[column]));
    refill(body, el('div.card', routePlot(rows, list)), el('div.card', growthPlot(rows, rows.targets[choice.target])));
  };
  const choose = (label, field, choices) => {
    const node = chooser(label, choices, (value) => {
      choice[field] = value;
      draw();
    });
    node.lastChild.value = choice[field];
    return node;
  };
  addSection('paths', 'Paths',
    'A path is a piece of the library’s code, such as a kernel, and a route is the set of paths that one case used. ' +
    'Failures that lie on one level share their route. While the count of paths still climbs, a longer hunt would reach more code.',
    missing,
    el('div.row', guided.length > 1 && choose('Paths of target', 'target', guided.map((i) => [i, rows.targets[i].label])),
      choose('Paths of kind', 'kind', wordChoices(rows, 'kind')), choose('In precision', 'precision', wordChoices(rows, 'precision')),
      choose('Shape', 'shape', Object.keys(SHAPES).map((shape) => [shape, shape]))),
    el('div.row.key', keyEntry('●', seriesName(0), 'did not fail'), keyEntry('✕', 'bad', 'failed')), body);
  draw();
}

// In a diff, it also marks what the other run did differently.
function pathCard(rows, row) {
  const paths = rows.paths(row);
  if (!paths.length) return null;
  const other = rows.before ?? rows.after;
  const there = other?.find(rows.target[row], rows.name[row]) ?? -1;
  const comparable = there >= 0 && other.targetOf(there).key.backend === rows.targetOf(row).key.backend;
  const theirs = comparable ? other.paths(there) : [];
  const only = (list, without, run) => list.filter((path) => !without.includes(path))
    .map((path) => el('div', el('mark', `only in the ${run.isOld ? 'old' : 'new'} run`), ' ', el('code', path)));
  return el('div.card', el('h3', 'Paths'),
    paths.filter((path) => !theirs.length || theirs.includes(path)).map((path) => el('div', el('code', path))),
    theirs.length > 0 && [only(paths, theirs, rows), only(theirs, paths, other)]);
}
