// The top of the page: the verdict, the targets, the groups of failures and the matrix.

const VERDICT_TONES = {PASS: 'good', FAIL: 'bad', INCONCLUSIVE: 'warn', HISTORY: 'idle', TRIAGE: 'idle'};

function showVerdict({headline, gaps = [], notes = []}, subtitle, ...content) {
  const [, word, rest] = headline.match(/^(\w+): (.*)$/s);
  fill(document.querySelector('main'), el(`header.card.stack.verdict.${VERDICT_TONES[word]}`,
    el('div.row', el('span.word', word), el('div', el('h1', rest), el('p.soft', subtitle))),
    gaps.map((gap) => el('p.notice.warn', el('b', 'This proves too little: '), gap)),
    notes.map((note) => el('p.notice.idle', note)),
    content));
}

function describeRun({run}) {
  return [
    `${run.hunt ? 'Hunt' : 'Run'} of ${dateOf(run.started)}`, run.seconds > 0 && `took ${duration(run.seconds)}`,
    run.suites.length > 0 && `suite ${run.suites.join(', ')}`,
    run.filters.length > 0 && `only ${run.filters.join(', ')}`,
    run.shards > 1 && `shard ${run.shard} of ${run.shards}`, run.ending === 'budget' && 'the budget was spent',
    run.strict && 'strict', run.with_baseline ? 'judged against a baseline' : 'no baseline, so every failure counts',
  ].filter(Boolean).join(' · ');
}

function newsNotice({label, changes, faults}) {
  const part = (title, lines) => lines.length > 0 && [el('b', title), el('ul', lines.map((line) => el('li', line)))];
  return el('div.notice.advice.idle', part(`Changed since the baseline’s run, for ${label}`, changes),
    part('Distinct new faults, as far as their symptoms tell', faults));
}

function targetTable(targets) {
  return table(['Back end', 'Device', 'Driver', 'Toolkit', 'Library', 'Results'], targets.map(({key, summary}) => [
    el('b', key.backend), key.device + (key.instance ? ` #${key.instance}` : ''),
    `${key.driver_family} ${key.driver}`, key.toolkit, key.library, outcomeBadges(summary)]));
}

function problemBody(rows, {position, code, group}) {
  const members = rows.where((row) => rows.group[row] === code, rows.targets[position]);
  const smallest = members.findIndex((row) => rows.name[row] === group.smallest);
  if (smallest > 0) members.unshift(...members.splice(smallest, 1));
  const example = el('div.stack.preview');
  rows.details(members[0]).then(({result, captions}) => fill(example,
    el('div', members.length > 1 && (group.smallest ? 'The smallest is ' : 'For example '), caseLink(rows, members[0]), ': ', explanation(result)),
    provenance(result),
    result.sketch && sketchPreview(result.sketch, captions)));
  return el('div.stack',
    group.knownBug && knownBugNotice(rows.targets[position], group.knownBug),
    (group.reason || group.link) && el('div', 'The baseline says: ', group.reason, ' ', group.link && webLink(group.link)),
    example,
    members.length > 1 && el('div.row.names', members.slice(1, 13).map((row) => caseLink(rows, row)),
      el('a', {href: addressOf({target: position, group: code})}, `List all ${whole(members.length)} →`)));
}

function addProblems(rows) {
  const problems = rows.targets
    .flatMap((target, position) => target.groups.map((group, i) => ({position, code: i + 1, group})))
    .sort((a, b) => TOPIC_NAMES.indexOf(a.group.topic) - TOPIC_NAMES.indexOf(b.group.topic) || b.group.count - a.group.count);
  const card = (problem, place) => {
    const {topic, symptom, description, smallest} = problem.group;
    const implied = ['out-of-contract', 'not-run', 'fixed', 'noted'].includes(topic);
    return folded(`.card.problem.${TOPICS[topic].tone}`, [
      badge(TOPICS[topic], topic === 'declined' ? 'not judged' : undefined), !implied && el('b', symptom),
      smallest && el('code', smallest), el('span', description),
      problem.group.knownBug && el('span.badge.idle', `known bug ${problem.group.knownBug}`),
      rows.targets.length > 1 && el('span.soft', rows.targets[problem.position].label),
    ], () => problemBody(rows, problem), place === 0);
  };
  const idle = problems.filter(({group}) => group.topic === 'declined');
  const notable = problems.filter(({group}) => group.topic !== 'declined');
  const skipped = idle.reduce((sum, {group}) => sum + group.count, 0);
  addSection('problems', 'Findings', notable.length ? 'Cases are grouped by how they ended and by what they share.' : 'Nothing failed.',
    el('div.stack', notable.length > 0 && gradually('div.stack', notable, 8, card),
      skipped > 0 && folded('.soft', `${countOf(skipped, 'case')} unsupported or too large, and so not judged`,
        () => gradually('div.stack', idle, 8, card))));
}

function matrixCell(counts, filter) {
  const place = `${filter.kind} in ${filter.precision}`;
  if (!counts) return el('span.untested', {title: `${place}: not tested`}, '·');
  const total = counts.reduce((sum, count) => sum + count);
  const worst = counts.findIndex((count) => count > 0);
  const {tone, sign} = TOPICS[TOPIC_NAMES[worst]];
  const title = `${place}: ${counts.flatMap((count, i) => (count ? `${whole(count)} ${TOPICS[TOPIC_NAMES[i]].words}` : [])).join(', ')}`;
  return el(`a.${tone}`, {'href': addressOf(filter), title, 'aria-label': title}, `${sign} ${brief(counts[worst])}`,
    total > counts[worst] && el('small', `of ${brief(total)}`));
}

function matrixOf(rows, target, position) {
  const cells = new Map();
  for (let row = target.first; row < target.end; row++) {
    getOrAdd(cells, rows.kind[row] * 8 + rows.precision[row], () => TOPIC_NAMES.map(() => 0))[rows.topic[row]]++;
  }
  const kinds = rows.words.kind.slice(1);
  return el('div.card', el('h3', target.label), el('div.scroll', el('table.matrix',
    el('tr', el('td'), kinds.map((kind) => el('th', {scope: 'col'}, kind))),
    rows.words.precision.slice(1).map((precision, p) => el('tr', el('th', {scope: 'row'}, precision),
      kinds.map((kind, k) => el('td', matrixCell(cells.get((k + 1) * 8 + p + 1), {target: position, kind, precision}))))))));
}

function addMatrix(rows) {
  const present = new Set(rows.topic);
  addSection('coverage', 'What was tested', 'Each cell counts its cases with the most urgent result, and leads to all of them.',
    el('div.row.key', TOPIC_NAMES.map((topic, i) => present.has(i) && badge(TOPICS[topic])), el('span.badge.untested', '· not tested')),
    el('div.columns', rows.targets.map((target, position) => matrixOf(rows, target, position))));
}

function addEnvironment(targets) {
  addSection('environment', 'Environment', 'What each worker really loaded.', el('div.stack', targets.map((target) =>
    folded('.card', target.label, () => el('div', Object.entries({key: target.key, ...target.environment})
      .map(([section, facts]) => [el('h3', section), factList(facts)]))))));
}
