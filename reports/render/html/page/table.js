// The list of all cases, with search, filters and sorting. Its state is in the page's address.

const PAGE_ROWS = 50;
const FILTERS = ['q', 'target', 'status', 'kind', 'precision', 'group'];

function addressOf(state) {
  const given = Object.entries(state).filter(([, value]) => value !== '' && value !== undefined);
  return `#${String(new URLSearchParams(given)).replaceAll('%2F', '/').replaceAll('%2C', ',')}`;
}

function targetChoices(rows) {
  return [['', 'all'], ...rows.targets.map((target, i) => [i, target.label])];
}

function wordChoices(rows, column, words = (word) => word) {
  const present = new Set(rows[column]);
  return [['', 'all'], ...rows.words[column].filter((word, code) => word && present.has(code)).map((word) => [word, words(word)])];
}

function statusChoices(rows) {
  const present = new Set(rows.topic);
  const tagged = (column, words) => wordChoices(rows, column, words).slice(1).map(([word, text]) => [`${column}:${word}`, text]);
  return [['', 'all'],
    ...(rows.before ? tagged('change', (word) => CHANGES[word].words) :
      TOPIC_NAMES.filter((_, i) => present.has(i)).map((topic) => [`topic:${topic}`, TOPICS[topic].words])),
    ...tagged('outcome', (word) => `outcome: ${word}`)];
}

// Every word must occur in the name; `*` stands for any text.
function nameTest(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean).map((word) => word.split('*'));
  return (name) => {
    const text = name.toLowerCase();
    return words.every((parts) => {
      let from = 0;
      return parts.every((part) => {
        const at = text.indexOf(part, from);
        from = at + part.length;
        return at >= 0;
      });
    });
  };
}

function matchingRows(rows, state) {
  const tests = [];
  const require = (column, code) => tests.push((row) => rows[column][row] === code);
  for (const column of ['target', 'group']) if (state[column]) require(column, Number(state[column]));
  for (const column of ['kind', 'precision']) if (state[column]) require(column, rows.words[column].indexOf(state[column]));
  const [column, word] = state.status.split(':');
  if (column === 'topic') require(column, TOPIC_NAMES.indexOf(word));
  if (column === 'outcome' || column === 'change') require(column, rows.words[column].indexOf(word));
  const named = nameTest(state.q);
  if (state.q) tests.push((row) => named(rows.name[row]));
  return rows.where((row) => tests.every((test) => test(row)));
}

function resultBadges(rows, row) {
  const outcome = rows.word('outcome', row), topic = TOPIC_NAMES[rows.topic[row]];
  const change = CHANGES[rows.word('change', row)];
  const remark = ['known', 'fixed', 'lost-coverage', 'noted'].includes(topic) && TOPICS[topic];
  return [badge(OUTCOMES[outcome], outcome), ' ', (change || remark) && badge(change || remark)];
}

// `key` gives what a column sorts by; numbers sort largest first.
function tableColumns(rows) {
  const number = (title, key, format = figure) => ({title, key, numeric: true, cell: (row) => format(key(row))});
  const old = (column) => (row) => rows.before[column][rows.before.find(rows.target[row], rows.name[row])] ?? NaN;
  const changeRanks = rows.words.change.map((word) => (word ? Object.keys(CHANGES).indexOf(word) : 9));
  return [
    {title: 'Case', key: (row) => rows.name[row], cell: (row) => caseLink(rows, row)},
    rows.targets.length > 1 && {title: 'Target', key: (row) => rows.target[row], cell: (row) => rows.targetOf(row).label},
    rows.before && {title: 'Old result', key: old('outcome'), cell: (row) => {
      const outcome = rows.words.outcome[old('outcome')(row)];
      return outcome ? badge(OUTCOMES[outcome], outcome) : 'absent';
    }},
    {title: 'Result', key: (row) => changeRanks[rows.change[row]] * 10 + rows.topic[row], cell: (row) => resultBadges(rows, row)},
    number('Points', (row) => rows.points[row] || NaN, (points) => (points ? whole(points) : '–')),
    rows.before && number('Old L2 (u)', old('l2')),
    number('L2 error (u)', (row) => rows.l2[row]),
    number('Bound (u)', (row) => rows.l2Bound[row]),
    number('Worst ULP', (row) => rows.ulp[row]),
  ].filter(Boolean);
}

class CaseTable {
  constructor(rows) {
    this.rows = rows;
    this.columns = tableColumns(rows);
    this.order = {column: this.columns.find(({title}) => title === 'Result'), sign: 1};
    const set = (filter) => (value) => {
      this.filter({...this.state, group: '', [filter]: value});
      history.replaceState(null, '', this.address());
    };
    const search = el('input', {type: 'search', size: 32, placeholder: 'such as: r2c f64 inplace', oninput: () => set('q')(search.value)});
    this.controls = {
      q: el('label', 'Search', search),
      status: chooser('Result', statusChoices(rows), set('status')),
      kind: chooser('Kind', wordChoices(rows, 'kind'), set('kind')),
      precision: chooser('Precision', wordChoices(rows, 'precision'), set('precision')),
      target: chooser('Target', targetChoices(rows), set('target')),
    };
    this.controls.target.hidden = rows.targets.length === 1;
    this.heads = this.columns.map((column) => el(column.numeric ? 'th.number' : 'th', button(column.title, () => this.sortBy(column))));
    this.position = el('span', {role: 'status', id: 'shown'});
    this.previous = button('← Previous', () => this.show(this.first - PAGE_ROWS));
    this.next = button('Next →', () => this.show(this.first + PAGE_ROWS));
    this.node = el('div.card.stack',
      el('div.row', Object.values(this.controls), el('a', {href: addressOf({status: 'all'})}, 'Clear')),
      table(this.heads, []), el('div.row', this.previous, this.next, this.position));
    this.filter({});
  }

  address() {
    return addressOf(this.state).replace(/^#$/, '#cases');
  }

  filter(state) {
    this.state = Object.fromEntries(FILTERS.map((filter) => [filter, state[filter] ?? '']));
    if (this.state.status === 'all') this.state.status = '';
    for (const [filter, {lastChild: field}] of Object.entries(this.controls)) {
      if (field.value !== this.state[filter]) field.value = this.state[filter];
    }
    this.list = matchingRows(this.rows, this.state);
    this.sort();
  }

  sortBy(column) {
    this.order = {column, sign: column === this.order.column ? -this.order.sign : column.numeric ? -1 : 1};
    this.sort();
  }

  // What has no number comes last either way.
  sort() {
    const {column, sign} = this.order;
    const keys = new Array(this.rows.count);
    for (const row of this.list) {
      const key = column.key(row);
      keys[row] = Number.isNaN(key) ? sign * Infinity : key;
    }
    this.list.sort((a, b) => (keys[a] < keys[b] ? -sign : keys[a] > keys[b] ? sign : a - b));
    this.columns.forEach((each, i) => {
      this.heads[i].ariaSort = each !== column ? null : sign > 0 ? 'ascending' : 'descending';
      this.heads[i].firstChild.textContent = each.title + (each !== column ? '' : sign > 0 ? ' ↑' : ' ↓');
    });
    this.show(0);
  }

  show(first) {
    this.first = first;
    const page = this.list.slice(first, first + PAGE_ROWS);
    fill(this.node.querySelector('tbody'), page.map((row) =>
      el('tr', this.columns.map(({numeric, cell}) => el(numeric ? 'td.number' : 'td', cell(row))))));
    this.previous.disabled = first === 0;
    this.next.disabled = first + PAGE_ROWS >= this.list.length;
    const group = this.rows.targets[this.state.target]?.groups[this.state.group - 1];
    this.position.textContent = !page.length ? 'No case matches' :
      `${whole(first + 1)} to ${whole(first + page.length)} of ${countOf(this.list.length, 'case')}` +
      (group ? ` in the group “${group.symptom}: ${group.description}”` : '');
  }
}
