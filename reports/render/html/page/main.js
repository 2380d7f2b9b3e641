// Starts the page, and follows its address: #case=NAME opens a case, and #kind=r2c filters the list.

function followTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const set = (dark) => {
    document.documentElement.classList.toggle('dark', dark);
    redrawPlots();
  };
  set(system.matches);
  system.addEventListener('change', () => set(system.matches));
  document.getElementById('theme').addEventListener('click', () => set(!document.documentElement.classList.contains('dark')));
}

function followAddress(rows, cases) {
  const state = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const dialog = new CaseDialog(() => {
    if (state().case && !dialog.node.open) history.replaceState(null, '', cases.address());
  });
  const follow = async () => {
    const now = state();
    if (now.case) return dialog.open((now.run === 'old' && rows.before) || rows, Number(now.on ?? 0), now.case);
    const returning = dialog.node.open;
    dialog.node.close();
    if (!FILTERS.some((filter) => filter in now) || (returning && location.hash === cases.address())) return;
    cases.filter(now);
    document.getElementById('cases').scrollIntoView();
    cases.controls.q.lastChild.focus({preventScroll: true});
  };
  addEventListener('hashchange', follow);
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || dialog.node.open || event.target.matches('input, select')) return;
    event.preventDefault();
    cases.controls.q.lastChild.focus();
  });
  return follow();
}

async function showResults(data) {
  const load = async (targets, more) => Object.assign(await Rows.load(targets, data.words), {digits: data.digits}, more);
  const rows = await load(data.targets);
  const isDiff = data.page === 'diff';
  const hasBaseline = isDiff || data.targets.some(({run}) => run.with_baseline);
  if (hasBaseline) TOPICS.failure.words = 'new failure';
  const mended = data.targets.filter(({groups}) => groups.some(({topic}) => topic === 'fixed'));
  if (mended.some(({wentBack}) => wentBack)) {
    TOPICS.fixed.words = CHANGES.fixed.words = mended.every(({wentBack}) => wentBack) ? AVOIDED.words : 'passes now';
  }
  if (isDiff) {
    TOPICS.known.words = CHANGES['still-failing'].words;
    rows.before = await load(data.targets.map(({before}) => before), {isOld: true, after: rows});
    showVerdict(data, 'Two runs compared. What differs between them is highlighted.', data.targets.map(upgradeAdvice), data.targets.map(sideBySide));
    addLengths(rows);
  } else {
    showVerdict(data, describeRun(data.targets[0]), data.news.map(newsNotice), targetTable(data.targets));
  }
  addProblems(rows);
  if (isDiff) addSpeed(rows);
  const onlyProbes = rows.count > 0 && rows.points.every((points) => points === 0);
  if (!onlyProbes) {
    addMatrix(rows);
    addPaths(rows);
    addAccuracy(rows, (keep) => (isDiff ? diffErrorPlots : runErrorPlots)(rows, keep));
  }
  const cases = new CaseTable(rows);
  addSection('cases', 'All cases', 'Press / to search. The address of the page links to the filter or the case that is showing.', cases.node);
  addEnvironment(data.targets);
  await followAddress(rows, cases);
}

async function start() {
  followTheme();
  addEventListener('beforeprint', drawWaitingPlots);
  try {
    const data = await loadBlock('main');
    await ({history: showHistory, triage: showTriage}[data.page] ?? showResults)(data);
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
    document.body.classList.add('ready');
  } catch (error) {
    document.querySelector('main').append(el('p.notice.bad',
      `This page could not be drawn (${error.message}). The file may be cut short, or the browser from before 2023.`));
    throw error;
  }
}

addEventListener('DOMContentLoaded', start);
