// The times of two runs, and the advice that opens their page.

const SAFETY_TONES = {safe: 'good', costly: 'warn', unproven: 'warn', unsafe: 'bad'};
const PACES = {
  same: {tone: 'soft', sign: '●', style: 'circle', words: 'within the noise'},
  slower: {tone: 'bad', sign: '▲', style: 'triangle', words: 'slower'},
  faster: {tone: 'good', sign: '◆', style: 'rectRot', words: 'faster'},
};

function upgradeAdvice({label, verdict: {safety, advice, reasons}}) {
  return el(`div.notice.advice.${SAFETY_TONES[safety]}`, el('b', `${label}: ${advice}`), el('ul', reasons.map((reason) => el('li', reason))));
}

function timeRatioPlot(rows, changes) {
  const paceOfRow = new Map(changes.map(({row, change}) => [row, change]));
  const timed = rows.where((row) => rows.seconds[row] > 0 && rows.word('outcome', row) === 'pass');
  const series = Object.fromEntries(Object.keys(PACES).map((pace) => [pace, new ThinnedPoints(timed.length)]));
  const ratios = new Map();
  let widest = 1.3;
  for (const row of timed) {
    const old = rows.before.find(rows.target[row], rows.name[row]);
    if (!(rows.before.seconds[old] > 0) || rows.before.word('outcome', old) !== 'pass') continue;
    const ratio = rows.seconds[row] / rows.before.seconds[old];
    ratios.set(row, ratio);
    widest = Math.max(widest, 1.1 * ratio, 1.1 / ratio);
    series[paceOfRow.get(row) ?? 'same'].add(rows.points[row], ratio, row);
  }
  const afterBuildTicks = (scale) => {
    scale.ticks = [-1, -0.5, 0, 0.5, 1].map((power) => ({value: widest ** power}));
  };
  return el('div.card',
    el('div.row.key', Object.values(PACES).map(({sign, tone, words}) => keyEntry(sign, tone, words))),
    plot('New time divided by old time, against length', () => ({
      type: 'scatter',
      data: {datasets: Object.entries(PACES).map(([pace, {tone, style}]) => ({
        data: series[pace].points, pointStyle: style, pointRadius: pace === 'same' ? 3 : 6, backgroundColor: colour(tone)}))},
      options: rowPlotOptions(rows, {
        x: logAxis('length (points per transform)', brief, lengthRange(rows, [timed])),
        y: logAxis('new time / old time', (ratio) => ratio.toFixed(2), {min: 1 / widest, max: widest, afterBuildTicks}),
      }, (row) => `${figure(ratios.get(row))} times as long`, (row) => showCase(rows, row)),
    })));
}

function otherPaths({lost, gained}) {
  if (!lost) return el('span.soft', 'not known');
  if (lost.length + gained.length === 0) return el('span.soft', 'the same');
  return [gained.map((path) => el('div', 'now uses ', el('code', path))), lost.map((path) => el('div', 'no longer uses ', el('code', path)))];
}

function addSpeed(rows) {
  if (!rows.targets.some(({speed}) => speed.compared > 0)) return;
  const changes = rows.targets.flatMap(({speed}, position) => speed.changes.map((entry) => ({...entry, row: rows.find(position, entry.case)})));
  const cells = (entry) => [
    [caseLink(rows, entry.row), rows.targets.length > 1 && el('div.soft', rows.targetOf(entry.row).label)],
    badge(PACES[entry.change]), duration(entry.old_seconds), duration(entry.new_seconds), (entry.new_seconds / entry.old_seconds).toFixed(2),
    (entry.change === 'slower' ? entry.threshold : 1 / entry.threshold).toFixed(2), otherPaths(entry)];
  const pages = Array.from({length: Math.ceil(changes.length / 30)}, (_, page) => changes.slice(30 * page, 30 * page + 30));
  addSection('speed', 'Speed', 'Each mark is a case that passed and was timed in both runs. A change counts only if it is larger than that case’s noise.',
    el('div.stack', timeRatioPlot(rows, changes), pages.length > 0 && gradually('div.stack', pages, 1, (page) =>
      el('div.card', table(['Case', 'Change', 'Old time', 'New time', 'Ratio', 'Noise up to', 'Paths'], page.map(cells))))));
}
