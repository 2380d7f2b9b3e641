// Chart.js in the page's colours. A plot is drawn when it comes near the screen, and again when
// the theme changes.

const plots = new Map();  // canvas to {configure, chart}

const plotWatcher = new IntersectionObserver((entries) => {
  for (const {target, isIntersecting} of entries) {
    if (isIntersecting && plots.has(target) && !plots.get(target).chart) drawPlot(target);
  }
}, {rootMargin: '300px'});

function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

function seriesName(position) {
  return `series-${position % 8}`;
}

// `configure` returns Chart.js's configuration; `label` is what a screen reader says.
function plot(label, configure, spec = '') {
  const canvas = el('canvas', {'role': 'img', 'aria-label': label});
  plots.set(canvas, {configure});
  plotWatcher.observe(canvas);
  return el(`div.plot${spec}`, canvas);
}

function drawPlot(canvas) {
  const {defaults} = Chart;
  Object.assign(defaults, {color: colour('soft'), borderColor: colour('rule'), animation: false,
    maintainAspectRatio: false, locale: 'en'});
  defaults.font.family = getComputedStyle(document.body).fontFamily;
  Object.assign(defaults.plugins.legend.labels, {boxWidth: 20, boxHeight: 1});
  const entry = plots.get(canvas);
  entry.chart?.destroy();
  entry.chart = new Chart(canvas, entry.configure());
}

function redrawPlots() {
  for (const [canvas, {chart}] of plots) if (chart) drawPlot(canvas);
}

function drawWaitingPlots() {
  for (const [canvas, {chart}] of plots) if (!chart) drawPlot(canvas);
}

// Like fill(), for a node that may hold plots.
function refill(node, ...children) {
  for (const canvas of node.querySelectorAll('.plot canvas')) {
    plots.get(canvas).chart?.destroy();
    plots.delete(canvas);
    plotWatcher.unobserve(canvas);
  }
  return fill(node, children);
}

function axis(title, more = {}) {
  return {type: 'linear', title: {display: Boolean(title), text: title}, ...more};
}

// With a tick at some of the powers of ten.
function logAxis(title, format, more = {}) {
  const afterBuildTicks = (scale) => {
    const low = Math.ceil(Math.log10(scale.min) - 1e-9), high = Math.floor(Math.log10(scale.max) + 1e-9);
    if (!(high > low) || !Number.isFinite(low)) return;
    const step = Math.ceil((high - low) / 8);
    scale.ticks = [];
    for (let power = high; power >= low; power -= step) scale.ticks.unshift({value: Number(`1e${power}`)});
  };
  const ticks = {callback: (value) => format(value), maxRotation: 0};
  return axis(title, {type: 'logarithmic', afterBuildTicks, ticks, ...more});
}

function captioned(title, note, ...content) {
  return el('figure', el('figcaption', title, note && el('span.soft', ` · ${note}`)), content);
}

// Keeps one of the points that would cover each other on logarithmic axes.
class ThinnedPoints {
  constructor(total) {
    this.cellsPerDecade = total > 20000 ? 14 : total > 2000 ? 30 : 400;
    this.cells = new Set();
    this.points = [];
  }

  add(x, y, row) {
    const cell = Math.round(Math.log10(x) * this.cellsPerDecade) * 65536 +
      Math.round(Math.log10(y) * this.cellsPerDecade);
    if (this.cells.has(cell)) return;
    this.cells.add(cell);
    this.points.push({x, y, row});
  }
}

// Options for a scatter plot whose points are rows: each names its case, and opens it on a click.
function rowPlotOptions(rows, scales, describe, open) {
  return {
    parsing: false,
    scales,
    onClick: (event, [hit], chart) => {
      const row = hit && chart.data.datasets[hit.datasetIndex].data[hit.index].row;
      if (row !== undefined) open(row);
    },
    plugins: {
      legend: {display: false},
      tooltip: {
        filter: (item, position) => item.raw.row !== undefined && position < 6,
        callbacks: {label: ({raw}) => `${rows.name[raw.row]}: ${describe(raw.row)}`},
      },
    },
  };
}

function keyEntry(sign, colourName, words) {
  return el('span', el('i.mark', {style: `color: var(--${colourName})`}, sign), words);
}
