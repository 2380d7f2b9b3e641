// One case in full, in a dialog.

function caseAddress(rows, row) {
  return addressOf({case: rows.name[row], on: rows.targets.length > 1 ? rows.target[row] : '', run: rows.isOld ? 'old' : ''});
}

function caseLink(rows, row) {
  return el('a', {href: caseAddress(rows, row)}, el('code', rows.name[row]));
}

function showCase(rows, row) {
  location.hash = caseAddress(rows, row);
}

function explanation({message, pattern}) {
  const shape = pattern && pattern.name !== 'none' && `Pattern: ${pattern.description || pattern.name}`;
  return [message, shape].filter(Boolean).map((sentence) => `${sentence}.`).join(' ');
}

function provenance({source, note}) {
  return [source && el('div', el('span.soft', 'Source in its suite: '), source), note && el('div', el('span.soft', 'Note in its suite: '), note)];
}

// In the text of a known bug, backticks enclose code.
function prose(text) {
  const parts = text.split('`');
  return parts.length % 2 ? parts.map((part, i) => (i % 2 ? el('code', part) : part)) : text;
}

function knownBugNotice(target, id) {
  const bug = target.knownBugs.find((each) => each.id === id);
  return el('div.notice.idle.known-bug', el('b', 'Known bug '), el('code', id), bug && [
    ` (${bug.subject}): `, prose(bug.title),
    !bug.reproduced && el('div', 'Others have reported it, and it has not been reproduced with fftcheck.'),
    bug.fixedIn && el('div', `It is fixed in ${bug.fixedIn}.`),
    bug.workaround && el('div', 'Workaround: ', prose(bug.workaround)),
    bug.link && el('div', webLink(bug.link))]);
}

function measures(rows, row) {
  const u = 2 ** -rows.digits[rows.word('precision', row)];
  const measure = (title, value, note) => el('div', el('span.soft', title), el('b', value), el('span.soft', note));
  const error = (title, value, bound) => !Number.isNaN(bound) && measure(title,
    Number.isNaN(value) ? 'not finite' : `${figure(value * u)} = ${figure(value)} u`, `bound ${figure(bound * u)} = ${figure(bound)} u`);
  return el('div.row.measures',
    error('Relative L2 error', rows.l2[row], rows.l2Bound[row]),
    error('Worst element, relative to the largest', rows.linf[row], rows.linfBound[row]),
    !Number.isNaN(rows.ulp[row]) && measure('Worst error in ULP', figure(rows.ulp[row]), 'units in the last place'),
    rows.seconds[row] > 0 && measure('Time', duration(rows.seconds[row]), 'per transform'),
    u > 0 && !Number.isNaN(rows.l2Bound[row]) && measure('Unit of roundoff', `u = ${figure(u)}`, `in ${rows.word('precision', row)}`));
}

// As shell_quote() in core/text.cpp.
function shellWord(word) {
  return /^[\w/=,.+:@%-]+$/.test(word) ? word : `'${word.replaceAll('\'', '\'\\\'\'')}'`;
}

function commandLines(target, name) {
  const purposes = {run: 'Run it again', explain: 'Find the cause', repro: 'Report it upstream'};
  const sort = name.startsWith('probe/') ? 'probe/CASE' : name.includes('/input=file') ? 'CASE/input=file' : 'CASE';
  return Object.entries(target.commands[sort]).map(([verb, [head, tail]]) => {
    const text = el('pre', head + shellWord(name) + tail);
    const copy = button('Copy', async () => {
      getSelection().selectAllChildren(text);
      const copied = await navigator.clipboard?.writeText(text.textContent).then(() => true, () => false);
      copy.textContent = copied ? 'Copied' : 'Selected';
    });
    return el('div.command', purposes[verb], text, copy);
  });
}

// The same case in the other run of a diff.
function counterpart(rows, row) {
  const other = rows.before ?? rows.after;
  const there = other?.find(rows.target[row], rows.name[row]) ?? -1;
  if (there < 0) return null;
  const outcome = other.word('outcome', there);
  return el('div', el('a', {href: caseAddress(other, there)}, `In the ${other.isOld ? 'old' : 'new'} run`), ': ',
    badge(OUTCOMES[outcome], outcome), Number.isFinite(other.l2[there]) && ` with an L2 error of ${figure(other.l2[there])} u`);
}

function circumstances(result) {
  const facts = {stage: result.stage, signal: result.signal, reference: result.reference, ...result.settings,
    'preceded by': result.preceded_by?.join(', ')};
  const known = Object.entries(facts).filter(([, value]) => value);
  return known.length > 0 && el('div.card', el('h3', 'Settings in effect'), factList(Object.fromEntries(known)));
}

async function caseView(rows, row, close) {
  const {result, captions, trimmed} = await rows.details(row);
  const target = rows.targetOf(row), {key} = target;
  const {tone} = OUTCOMES[result.outcome];
  return el('div.stack',
    el('div.row', el('h2', {id: 'case-title'}, rows.name[row]), button('Close (Esc)', close)),
    el('div.card.stack',
      el('div', resultBadges(rows, row), result.findings.map((finding) => [' ', el(`span.badge.${tone}`, finding)]),
        result.flaky && [' ', el('span.badge.warn', 'flaky')],
        el('span.soft', ` ${target.label} · driver ${key.driver_family} ${key.driver} · ${key.toolkit} · ${key.library}`)),
      explanation(result) && el(`p.notice.${tone}`, explanation(result).replace(/^./, (letter) => letter.toUpperCase())),
      result.known_bug && knownBugNotice(target, result.known_bug),
      result.baseline?.reason && el('div', 'The baseline says: ', result.baseline.reason, ' ', webLink(result.baseline.link ?? '')),
      provenance(result), measures(rows, row), counterpart(rows, row)),
    result.sketch && sketchCards(result.sketch, captions, rows.digits[rows.word('precision', row)]),
    !result.sketch && !trimmed && result.pattern && (rows.l2[row] > rows.l2Bound[row] || rows.linf[row] > rows.linfBound[row]) &&
      el('p.notice.idle', 'The run kept no picture of this case. Run it alone to get one.'),
    trimmed && el('p.notice.idle', 'Its pictures and log are left out to keep this file small; the JSON report has them.'),
    result.log && el('div.card', el('h3', 'The worker’s last output'), el('pre.log', result.log)),
    el('div.card.stack', el('h3', 'Commands'), commandLines(target, rows.name[row])),
    pathCard(rows, row), circumstances(result));
}

class CaseDialog {
  constructor(onclose) {
    this.node = el('dialog', {'aria-labelledby': 'case-title', onclose,
      'onclick': (event) => event.target === this.node && event.offsetX < 0 && this.node.close()});
    document.body.append(this.node);
  }

  async open(rows, position, name) {
    const row = rows.find(position, name);
    const close = () => this.node.close();
    refill(this.node, row >= 0 ? await caseView(rows, row, close) :
      el('div.row', el('h2', {id: 'case-title'}, `This report has no case ${name}`), button('Close (Esc)', close)));
    if (!this.node.open) this.node.showModal();
    this.node.querySelector('button').focus();
    this.node.scrollTop = 0;
  }
}
