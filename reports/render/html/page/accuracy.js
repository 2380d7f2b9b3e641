// Error against length, the ULP histogram and the times.

const FAMILIES = {
  'power-of-two': {style: 'circle', sign: '●', words: 'power of two'},
  'smooth': {style: 'rect', sign: '■', words: 'smooth (factors up to 7)'},
  'prime': {style: 'triangle', sign: '▲', words: 'prime above 7'},
  'other': {style: 'rectRot', sign: '◆', words: 'multiple of such a prime'},
};

// Errors outside this range are drawn at its edges, which keeps the healthy ones apart.
const LEAST_ERROR = 0.1, OFF_SCALE = 1000;
const DASHES = [[], [7, 4], [2, 3], [10, 3, 2, 3]];

function panelOf(rows, row) {
  return `${rows.word('precision', row)}${rows.fastmath[row] ? ', fast math' : ''}`;
}

// The rows that can be plotted, by panel, with each precision's fast math right after it.
function errorPanels(rows, keep) {
  const judged = rows.words.outcome.map((outcome) => OUTCOMES[outcome] && OUTCOMES[outcome].tone !== 'idle');
  const panels = new Map();
  for (const row of rows.where((each) => rows.points[each] > 0 && judged[rows.outcome[each]] && keep(each))) {
    getOrAdd(panels, 2 * rows.precision[row] + rows.fastmath[row], () => []).push(row);
  }
  const order = ['f32', 'f64', 'f16', 'bf16'];
  const rank = ([row]) => 2 * order.indexOf(rows.word('precision', row)) + rows.fastmath[row];
  return new Map([...panels.values()].sort((a, b) => rank(a) - rank(b)).map((list) => [panelOf(rows, list[0]), list]));
}

// The bound depends on the length's factors, so there are two lines. Some inputs are allowed more.
function boundLines(rows, list) {
  const lines = [new Map(), new Map()];
  for (const row of list) {
    const y = rows.l2Bound[row];
    if (!(y > 0)) continue;
    const line = lines[['prime', 'other'].includes(rows.word('family', row)) ? 1 : 0];
    const step = Math.round(Math.log2(rows.points[row]) * 2);
    if (!(line.get(step)?.y <= y)) line.set(step, {x: rows.points[row], y});
  }
  return lines.map((line, rough) => ({
    data: [...line.values()].sort((a, b) => a.x - b.x), showLine: true, borderColor: colour('ink'),
    borderWidth: 1.2, borderDash: DASHES[rough], pointRadius: line.size > 1 ? 0 : 12, pointStyle: 'line', pointHitRadius: 0,
  }));
}

function errorSeries(rows, list, byTarget) {
  const series = new Map();
  for (const row of list) {
    const {tone} = OUTCOMES[rows.word('outcome', row)];
    const hue = byTarget ? rows.target[row] : rows.family[row] - 1;
    const {thinned} = getOrAdd(series, tone === 'good' ? hue * 8 + rows.family[row] : tone,
      () => ({tone, hue, family: rows.word('family', row), thinned: new ThinnedPoints(list.length)}));
    const error = Number.isNaN(rows.l2[row]) ? Infinity : rows.l2[row];
    thinned.add(rows.points[row], Math.min(Math.max(error, LEAST_ERROR), OFF_SCALE), row);
  }
  return [...series.values()].map(({tone, hue, family, thinned}) => ({
    data: thinned.points, clip: 8,
    ...(tone === 'good' ?
      {pointStyle: FAMILIES[family].style, pointRadius: thinned.points.length > 600 ? 2.5 : 3.5, borderWidth: 0,
        backgroundColor: `${colour(seriesName(hue))}b0`, order: 1} :
      {pointStyle: tone === 'bad' ? 'crossRot' : 'circle', pointRadius: 5.5, borderWidth: 2, hoverBorderWidth: 2,
        hoverRadius: 7, borderColor: colour(tone), backgroundColor: 'transparent'}),
  }));
}

// Whole decades that hold the lengths of all these lists of rows.
function lengthRange(rows, lists) {
  let min = Infinity, max = 1;
  for (const list of lists) {
    for (const row of list) {
      min = Math.min(min, rows.points[row]);
      max = Math.max(max, rows.points[row]);
    }
  }
  return {min: 10 ** Math.floor(Math.log10(Math.min(min, max))), max: max * 1.3};
}

function errorPlot(rows, title, list, range, open) {
  const describe = (row) => `${rows.word('outcome', row)}, ${figure(rows.l2[row])} u` +
    (rows.targets.length > 1 ? `, ${rows.targetOf(row).label}` : '');
  const edge = (value) => (value >= OFF_SCALE ? `≥ ${OFF_SCALE}` : value <= LEAST_ERROR ? `≤ ${LEAST_ERROR}` : figure(value));
  return el('div.card', captioned(title, countOf(list.length, 'case'), plot(`Error against length: ${title}`, () => ({
    type: 'scatter',
    data: {datasets: [...errorSeries(rows, list, rows.targets.length > 1), ...boundLines(rows, list)]},
    options: rowPlotOptions(rows, {
      x: logAxis('length (points per transform)', brief, range),
      y: logAxis('L2 error, in units of roundoff', edge, {min: LEAST_ERROR, max: OFF_SCALE}),
    }, describe, open),
  }))));
}

function targetKey(rows) {
  return rows.targets.length > 1 &&
    el('div.row.key', rows.targets.map((target, i) => keyEntry('▬', seriesName(i), target.label)));
}

function errorKey(rows) {
  return [el('div.row.key',
    Object.values(FAMILIES).map(({sign, words}, i) => keyEntry(sign, rows.targets.length > 1 ? 'soft' : seriesName(i), words)),
    keyEntry('✕', 'bad', 'failed'), keyEntry('○', 'warn', 'out of contract'),
    keyEntry('──', 'ink', 'bound'), keyEntry('- - -', 'ink', 'bound with a factor above 7')), targetKey(rows)];
}

function histogramPlot(targets, precision) {
  const labels = Array.from({length: 16}, (_, bin) => (bin === 15 ? '> 8192' : `≤ ${2 ** (bin - 1)}`));
  const sums = [false, true].map((fastmath) => targets.flatMap((target) => target.histograms)
    .filter((each) => each.precision === precision && each.fastmath === fastmath));
  if (!sums.flat().length) return null;
  const dataset = (parts, fast) => {
    const cases = parts.reduce((sum, part) => sum + part.cases, 0);
    const ink = colour(seriesName(2 * fast));
    return {
      label: fast ? 'fast math' : 'precise', borderColor: ink, borderWidth: 1.5, backgroundColor: fast ? `${ink}30` : ink,
      data: labels.map((_, bin) => (100 * parts.reduce((sum, part) => sum + part.shares[bin], 0)) / cases),
    };
  };
  return el('div.card', captioned(precision, '', plot(`Histogram of errors in ULP: ${precision}`, () => ({
    type: 'bar',
    data: {labels, datasets: sums.map(dataset).filter((_, fast) => sums[fast].length)},
    options: {plugins: {legend: {display: sums[1].length > 0, labels: {boxHeight: 10}}}, scales: {
      x: axis('error in ULP', {type: 'category', grid: {display: false}, ticks: {maxRotation: 0}}),
      y: axis('% of values'),
    }},
  }), '.low')));
}

function timePlot(rows, keep, open) {
  const timed = rows.where((row) => rows.seconds[row] > 0 && keep(row));
  if (!timed.length) return el('p.soft', 'No time was measured; ', el('code', 'fftcheck run --time'), ' does that.');
  const series = new Map();
  for (const row of timed) {
    getOrAdd(series, rows.precision[row], () => new ThinnedPoints(timed.length)).add(rows.points[row], rows.seconds[row], row);
  }
  const marks = Object.values(FAMILIES);
  return el('div.card',
    el('div.row.key', [...series.keys()].sort().map((code) =>
      keyEntry(marks[code - 1].sign, seriesName(code - 1), rows.words.precision[code]))),
    plot('Time against length, for each precision', () => ({
      type: 'scatter',
      data: {datasets: [...series].map(([code, {points}]) => ({data: points, pointRadius: 4,
        pointStyle: marks[code - 1].style, backgroundColor: colour(seriesName(code - 1))}))},
      options: rowPlotOptions(rows, {
        x: logAxis('length (points per transform)', brief, lengthRange(rows, [timed])),
        y: logAxis('time per transform', duration),
      }, (row) => `${duration(rows.seconds[row])}, ${rows.targetOf(row).label}`, open),
    })));
}

// `errorPlots(keep)` draws the first part, which differs between a run and a diff.
function addAccuracy(rows, errorPlots) {
  const choice = {target: '', kind: ''};
  const body = el('div.stack');
  const draw = () => {
    const keep = (of, row) => (choice.target === '' || of.target[row] === Number(choice.target)) &&
      (choice.kind === '' || of.word('kind', row) === choice.kind);
    const targets = choice.target === '' ? rows.targets : [rows.targets[choice.target]];
    refill(body, el('div.columns', errorPlots(keep)),
      el('div', el('h3', 'Errors of single values, in units in the last place (ULP)'),
        el('p.soft', `Over all kinds${rows.before ? ' in the new run' : ''}, with every case weighing the same.`),
        el('div.columns', rows.words.precision.map((precision) => histogramPlot(targets, precision)))),
      el('div', el('h3', 'Time'), timePlot(rows, (row) => keep(rows, row), (row) => showCase(rows, row))));
  };
  const choose = (field) => (value) => {
    choice[field] = value;
    draw();
  };
  addSection('accuracy', 'Error against length',
    'Each mark is a case; click it for the details. One unit of roundoff (u) is the most that a single rounding ' +
    'can err, and a healthy FFT errs by a few. Crashes, NaNs and far larger errors sit on the top edge. ' +
    'Input near underflow has a wider bound than the line, and may pass above it.',
    el('div.row', rows.targets.length > 1 && chooser('Target', targetChoices(rows), choose('target')),
      chooser('Kind', wordChoices(rows, 'kind'), choose('kind'))),
    errorKey(rows), body);
  draw();
}

function runErrorPlots(rows, keep) {
  const panels = errorPanels(rows, (row) => keep(rows, row));
  const range = lengthRange(rows, panels.values());
  return [...panels].map(([title, list]) => errorPlot(rows, title, list, range, (row) => showCase(rows, row)));
}
