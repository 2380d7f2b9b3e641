// Many runs over time.

function changeWords({name, before, after, older}) {
  return `${name} ${before} → ${after}${older ? ' (an older version)' : ''}`;
}

// A Chart.js plugin: a labelled line before each run whose versions differ from the last one's.
function versionMarks(nights) {
  const afterDatasetsDraw = ({ctx, chartArea, scales: {x}}) => {
    ctx.save();
    ctx.strokeStyle = ctx.fillStyle = colour('ink');
    ctx.font = `bold 12px ${Chart.defaults.font.family}`;
    ctx.textAlign = 'center';
    ctx.setLineDash([4, 3]);
    let free = 0;
    nights.forEach(({changes}, i) => {
      if (!changes.length) return;
      const at = (x.getPixelForValue(i - 1) + x.getPixelForValue(i)) / 2;
      ctx.beginPath();
      ctx.moveTo(at, chartArea.top - 4);
      ctx.lineTo(at, chartArea.bottom);
      ctx.stroke();
      const {name, after} = changes.find((change) => change.name !== 'device') ?? changes[0];
      const words = `${name} ${after}`.slice(0, 28), half = ctx.measureText(words).width / 2;
      const middle = Math.min(at, chartArea.right - half);
      if (middle - half < free) return;
      ctx.fillText(words, middle, chartArea.top - 9);
      free = middle + half + 8;
    });
    ctx.restore();
  };
  return {id: 'versionMarks', afterDatasetsDraw};
}

function nightPlot(title, note, nights, type, makeDatasets, y) {
  const days = nights.map(({started}) => started.slice(0, 10));
  const labels = new Set(days).size === days.length ? days : nights.map(({started}) => started.slice(5, 16).replace('T', ' '));
  return el('div.card', captioned(title, note, plot(title, () => ({
    type,
    data: {labels, datasets: makeDatasets()},
    plugins: [versionMarks(nights)],
    options: {
      layout: {padding: {top: 24}},
      interaction: {mode: 'index', intersect: false},
      scales: {x: {offset: true, stacked: type === 'bar', grid: {display: false}, ticks: {maxRotation: 0, autoSkipPadding: 14}}, y},
      plugins: {legend: {position: 'bottom', labels: {boxHeight: type === 'bar' ? 10 : 1}}, tooltip: {callbacks: {footer: ([item]) => nights[item.dataIndex].versions}}},
    },
  }))));
}

function outcomesOverTime(nights) {
  const looks = {bad: ['failed', 'ff'], warn: ['out of contract', '90'], good: ['passed', '38'], idle: ['not judged', '00']};
  const count = ({summary}, tone) => Object.entries(summary).reduce((sum, [outcome, n]) => sum + (OUTCOMES[outcome].tone === tone ? n : 0), 0);
  return nightPlot('Outcomes', '', nights, 'bar', () => Object.entries(looks).map(([tone, [label, alpha]]) => {
    const ink = colour(tone === 'idle' ? 'soft' : tone);
    return {label, data: nights.map((night) => count(night, tone) || null), borderColor: ink, borderWidth: 1,
      backgroundColor: ink + alpha, maxBarThickness: 48};
  }).filter(({data}) => data.some(Boolean)), axis('cases', {stacked: true, ticks: {precision: 0}}));
}

function errorsOverTime(nights) {
  const precisions = [...new Set(nights.flatMap(({errors}) => Object.keys(errors)))];
  return nightPlot('Error', 'of the cases that passed', nights, 'line', () => precisions.flatMap((precision, i) =>
    ['median', '90th percentile'].map((level, dash) => ({
      label: `${precision} ${level}`, data: nights.map(({errors}) => errors[precision]?.[level] ?? null), borderDash: DASHES[dash],
      borderColor: colour(seriesName(i)), backgroundColor: 'transparent', borderWidth: 2, pointStyle: Object.values(FAMILIES)[i].style,
    }))), axis('L2 error, in units of roundoff', {min: 0}));
}

function timesOverTime(nights) {
  const line = (label, ink, data, more) => ({label, data, borderColor: colour(ink), backgroundColor: colour(ink), borderWidth: 2, ...more});
  return nightPlot('Time', 'each case against the first run that timed it', nights, 'line', () => [
    line('geometric mean of all cases', seriesName(0), nights.map(({time}) => time?.typical ?? null), {spanGaps: true}),
    line('most slowed case, if beyond the noise', 'bad', nights.map(({time}) => (time?.slower ? time.highest : null)),
      {borderDash: DASHES[1], pointStyle: 'triangle', pointRadius: 5}),
  ], axis('relative time', {suggestedMin: 0.9, suggestedMax: 1.1, grace: '10%'}));
}

function slowedCases({time}) {
  return time?.slower > 0 && el('div', `Slower than when first timed: ${countOf(time.slower, 'case')}, most of all `,
    el('code', time.mostSlowed), `, by ${Math.round(100 * (time.highest - 1))}%`);
}

function episodeCard(nights, episode, place) {
  const {symptom, names, lastGood, firstBad, lastBad, fixed, avoided} = episode;
  const date = (night) => dateOf(nights[night].started);
  const state = avoided ? AVOIDED : fixed !== undefined ? TOPICS.fixed :
    {...TOPICS.failure, words: lastBad === nights.length - 1 ? 'still failing' : 'not judged since it failed'};
  const suspects = nights.slice((lastGood ?? firstBad) + 1, firstBad + 1).flatMap(({changes}) => changes.map(changeWords));
  return folded(`.card.problem.${state.tone}`,
    [badge(state), el('b', symptom), el('span', `${countOf(names.length, 'case')}, first bad ${date(firstBad)}`), el('span.soft', suspects.join(', '))],
    () => el('div.stack', factList({
      'Last good': lastGood === undefined ? 'never seen to pass before' : `${date(lastGood)}, with ${nights[lastGood].versions}`,
      'First bad': `${date(firstBad)}, with ${nights[firstBad].versions}`,
      ...(fixed === undefined ? {} : {'Passing again': `${date(fixed)}, with ${nights[fixed].versions}`}),
    }), gradually('div.row.names', names, 60, (name) => el('code', name))), place === 0);
}

function episodeList({nights, episodes}) {
  const list = el('div');
  const show = (query) => {
    const named = nameTest(query);
    const found = episodes.map((episode) => ({...episode, names: episode.names.filter(named)})).filter(({names}) => names.length);
    fill(list, found.length ? gradually('div.stack', found, 12, (episode, place) => episodeCard(nights, episode, place)) : 'No failure matches.');
  };
  show('');
  return [el('div.row', el('h3', 'The first bad night of each failure'),
    el('label', 'Search', el('input', {type: 'search', oninput: (event) => show(event.target.value)}))), list];
}

function showHistory(data) {
  const dates = data.timelines.flatMap(({nights}) => nights.map(({started}) => started)).sort();
  showVerdict(data, `From ${dateOf(dates[0])} to ${dateOf(dates.at(-1))}`, table(['Target', 'Latest versions', 'Latest results'],
    data.timelines.map(({label, nights}) => [el('b', label), nights.at(-1).versions, outcomeBadges(nights.at(-1).summary)])));
  data.timelines.forEach((timeline, position) => {
    const {label, nights, episodes} = timeline;
    addSection(`target-${position}`, label, 'A dashed upright line marks each change of driver, toolkit or library.', el('div.stack',
      el('div.columns', outcomesOverTime(nights), errorsOverTime(nights), nights.some(({time}) => time) && timesOverTime(nights)),
      episodes.length > 0 && episodeList(timeline),
      el('div.card', table(['Run of', 'Results', 'What changed'], nights.map((night, i) => [
        dateOf(night.started), [outcomeBadges(night.summary), slowedCases(night), night.gaps.map((gap) => el('div.soft', `Proves too little: ${gap}`))],
        i === 0 ? el('span.soft', night.versions) : night.changes.map((change) => el('div', el('mark', changeWords(change))))]).reverse()))));
  });
}
