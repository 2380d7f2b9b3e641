// Draws the sketch of a wrong output. core/sketch.hpp says what its parts hold.

const LAYERS = {
  expected: {title: 'Expected', colour: 'series-0'},
  actual: {title: 'Actual', colour: 'series-2'},
  difference: {title: 'Difference (actual − expected)', colour: 'bad'},
};

// Both ramps also read without colour vision: blue against red, and light to dark.
const SIGN_RAMP = [[33, 102, 172], [247, 247, 247], [178, 24, 43]];
const SIZE_RAMP = [[255, 252, 240], [240, 130, 40], [40, 10, 50]];
const NOT_FINITE_SHADE = [0, 190, 120];

function shade(ramp, code) {
  if (code === 255) return NOT_FINITE_SHADE;
  const half = code > 127 ? 1 : 0;
  return ramp[half].map((from, k) => from + ((ramp[half + 1][k] - from) * (code - 127 * half)) / 127);
}

function cellStart({first, length, cells}, cell) {
  return first + Math.ceil((cell * length) / cells);
}

function image(title, note, view, layer, axisName = 'index') {
  const {rows, columns} = view, levels = view[layer];
  const ramp = levels.floor ? SIZE_RAMP : SIGN_RAMP;
  const codes = Array.from(atob(levels.codes), (letter) => letter.charCodeAt(0));
  const canvas = el('canvas', {'width': columns.cells, 'height': rows.cells, 'role': 'img', 'aria-label': title});
  const pixels = Uint8ClampedArray.from(codes.flatMap((code) => [...shade(ramp, code), 255]));
  canvas.getContext('2d').putImageData(new ImageData(pixels, columns.cells), 0, 0);
  const ruler = ({axis, first, length}) => [first, `${axisName} on axis ${axis}`, first + length - 1].map((text) => el('span', text));
  return captioned(title, note, el('div.image', el('div.down', ruler(rows)), canvas, el('div', ruler(columns)),
    el('div', figure(levels.floor ?? -levels.peak, 2),
      el('span.ramp', {style: `background: linear-gradient(90deg, ${ramp.map((rgb) => `rgb(${rgb})`)})`}), figure(levels.peak, 2)),
    codes.includes(255) && el('div', 'Green: NaN, infinite or never written')));
}

function curveOptions(x, y, legend = false) {
  return {parsing: false, scales: {x, y}, interaction: {mode: 'nearest', axis: 'x', intersect: false},
    elements: {point: {radius: 0}, line: {borderWidth: 1.5}},
    plugins: {legend: {display: legend}, tooltip: {callbacks: {label: ({raw}) => figure(raw.y)}}}};
}

// With a little room on either side, so that a spike at an end stands clear of the frame.
function stretchAxis(title, {first, length}) {
  const last = first + length - 1, room = Math.max(length / 40, 0.25);
  const afterBuildTicks = (scale) => {
    scale.ticks = [...new Set([0, 1, 2, 3, 4].map((i) => first + Math.round((i * (length - 1)) / 4)))].map((value) => ({value}));
  };
  return axis(title, {min: first - room, max: last + room, afterBuildTicks, ticks: {maxRotation: 0, callback: whole}});
}

// The curve visits both the least and the greatest value of each cell.
function curve(view, layer) {
  const {columns} = view, {title} = LAYERS[layer];
  const data = decodeLevels(view[layer]).map((y, i) => ({x: cellStart(columns, i >> 1), y}));
  const gaps = data.filter(({y}) => Number.isNaN(y)).map(({x}) => ({x, y: 0}));
  return captioned(title, gaps.length > 0 && '✕ marks NaN, infinite or never written', plot(title, () => ({
    type: 'line',
    data: {datasets: [
      {data: gaps, showLine: false, pointStyle: 'crossRot', pointRadius: 5, borderWidth: 2, borderColor: colour('ink')},
      {data, borderColor: colour(LAYERS[layer].colour), borderWidth: 1, pointRadius: columns.cells > 32 ? 0 : 2, borderJoinStyle: 'round'}]},
    options: curveOptions(stretchAxis(`index on axis ${columns.axis}`, columns), axis('', {ticks: {callback: (y) => figure(y)}})),
  }), '.low'));
}

// The actual curve is broad and pale, since it mostly lies under one of the others.
function radialPlot({radial}, spec) {
  const dataset = (layer, i) => ({
    label: layer, borderColor: colour(LAYERS[layer].colour) + ['', '90', ''][i], borderWidth: [1.5, 6, 1.5][i],
    borderDash: DASHES[[0, 0, 2][i]], order: [0, 1, 0][i], backgroundColor: 'transparent', borderJoinStyle: 'round',
    data: decodeLevels(radial[layer]).map((y, cell) => ({x: cellStart(radial.columns, cell), y: y > 0 ? y : NaN})),
    pointRadius: ({dataIndex: at, dataset: {data}}) => (data[at - 1]?.y || data[at + 1]?.y ? 0 : 3),
  });
  return captioned('Radial spectrum', '', plot('Radial spectrum of the expected and actual output and of their difference', () => ({
    type: 'line',
    data: {datasets: Object.keys(LAYERS).map(dataset)},
    options: curveOptions(stretchAxis('distance from frequency zero, |k|', radial.columns), logAxis('RMS amplitude', figure), true),
  }), spec));
}

function profilePlot({profiles}) {
  const dataset = ({frequencies, shares}, i) => ({
    label: `axis ${frequencies.axis}`, backgroundColor: 'transparent', borderDash: DASHES[(profiles.length - 1 - i) % 4],
    borderColor: colour(seriesName(i)), borderWidth: 2, borderJoinStyle: 'round',
    data: decodeLevels(shares).map((share, cell) => ({x: cellStart(frequencies, cell), y: 100 * share})),
  });
  const length = Math.max(...profiles.map(({frequencies}) => frequencies.length));
  return captioned('The error by frequency', '', plot('Share of the error at each frequency of each axis', () => ({
    type: 'line',
    data: {datasets: profiles.map(dataset)},
    options: curveOptions(stretchAxis('frequency along the axis', {first: 0, length}), axis('% of the error’s energy', {min: 0}), true),
  })));
}

function worstElements({worst}, bits) {
  const digits = Math.ceil(bits * Math.log10(2)) + 1;
  const part = (value) => (value === null ? 'not finite' : figure(value, digits));
  const number = ([re, im]) => el('code', im === undefined ? part(re) : `${part(re)} ${im < 0 ? '−' : '+'} ${part(im && Math.abs(im))} i`);
  return table(['Element', 'Expected', 'Actual', 'Off by'], worst.map(({position, expected, actual}) => [
    el('code', `[${position.join(', ')}]`), number(expected), number(actual),
    figure(Math.hypot(...actual.map((value, k) => (value ?? NaN) - expected[k])))]));
}

function spectrumMap(sketch) {
  return sketch.spectrum_map && image('Spectrum of the difference', 'dark is large', sketch.spectrum_map, 'difference', 'frequency');
}

function sketchPreview(sketch, captions) {
  const draw = (layer) => (sketch.slice ? image(LAYERS[layer].title, '', sketch.slice, layer) : curve(sketch.line, layer));
  return [el('div.thirds', draw('expected'), draw('actual'), draw('difference'),
    sketch.radial && radialPlot(sketch, sketch.slice ? '.middle' : '.low')),
  el('div', sketch.radial && el('b', `${captions.spectrum}. `), el('span.soft', `Shown: ${captions.slice ?? captions.line}.`))];
}

function sketchCards(sketch, captions, bits) {
  const card = (title, note, ...content) => el('div.card', el('h3', title), el('p.soft', note), content);
  const layers = (draw) => el('div.thirds', Object.keys(LAYERS).map(draw));
  const elements = sketch.extents.reduce((product, extent) => product * extent);
  const pooled = sketch.line.columns.cells < sketch.line.columns.length;
  const curves = card('Along a line through the worst element',
    `Shown: ${captions.line}.${pooled ? ' Each step spans the least and the greatest of its elements, so no spike is lost.' : ''}`,
    layers((layer) => curve(sketch.line, layer)));
  return [
    sketch.slice ? card('Around the worst element', `Shown: ${captions.slice}, one square for each element. Each picture has its own scale.`,
      layers((layer) => image(LAYERS[layer].title, '', sketch.slice, layer))) : curves,
    card('Where in the spectrum', [el('b.finding', `${captions.spectrum}. `), sketch.radial &&
      (sketch.spectral ? 'The output is itself a spectrum.' : 'These are Fourier transforms of the output.')],
    el('div.thirds', sketch.radial && radialPlot(sketch), sketch.profiles.length > 0 && profilePlot(sketch), spectrumMap(sketch))),
    sketch.slice && curves,
    card('The worst elements',
      `${whole(sketch.wrong_elements)} of ${countOf(elements, 'element')} off by more than the ${figure(sketch.tolerance)} allowed.`,
      el(sketch.error_map ? 'div.columns' : 'div', worstElements(sketch, bits),
        sketch.error_map && image('The largest error', 'over the whole output', sketch.error_map, 'difference'))),
  ];
}
