// How numbers, outcomes and topics are worded. Each tone comes with a sign or a word.

const OUTCOMES = {
  'pass': {tone: 'good', sign: '✓'},
  'wrong': {tone: 'bad', sign: '✗'},
  'error': {tone: 'bad', sign: '✗'},
  'crash': {tone: 'bad', sign: '✗'},
  'timeout': {tone: 'bad', sign: '✗'},
  'out-of-contract': {tone: 'warn', sign: '≠'},
  'unsupported': {tone: 'idle', sign: '–'},
  'too-large': {tone: 'idle', sign: '–'},
  'not-run': {tone: 'idle', sign: '?'},
};

// Most urgent first. A plain pass has no group, and gets the topic `pass` here.
const TOPICS = {
  'failure': {tone: 'bad', sign: '✗', words: 'failure'},
  'lost-coverage': {tone: 'bad', sign: '!', words: 'no longer checked'},
  'known': {tone: 'warn', sign: '✗', words: 'known failure'},
  'out-of-contract': {tone: 'warn', sign: '≠', words: 'out of contract'},
  'fixed': {tone: 'good', sign: '✓', words: 'fixed'},
  'not-run': {tone: 'idle', sign: '?', words: 'not run'},
  'noted': {tone: 'idle', sign: '•', words: 'permitted, but worth knowing'},
  'pass': {tone: 'good', sign: '✓', words: 'passed'},
  'declined': {tone: 'idle', sign: '–', words: 'unsupported or too large'},
};
const TOPIC_NAMES = Object.keys(TOPICS);

// In place of `fixed`, where the failure is gone because the versions went back.
const AVOIDED = {tone: 'warn', sign: '✓', words: 'avoided by going back'};

const CHANGES = {
  'new-failure': {tone: 'bad', sign: '✗', words: 'broke'},
  'lost-coverage': {tone: 'bad', sign: '!', words: 'no longer checked'},
  'drift': {tone: 'warn', sign: '↑', words: 'less accurate'},
  'still-failing': {tone: 'warn', sign: '✗✗', words: 'fails in both'},
  'fixed': {tone: 'good', sign: '✓', words: 'fixed'},
  'improved': {tone: 'good', sign: '↓', words: 'more accurate'},
  'changed-bits': {tone: 'idle', sign: '~', words: 'other bits, same accuracy'},
};

function badge({tone, sign, words}, text = words) {
  return el(`span.badge.${tone}`, `${sign} ${text}`);
}

function outcomeBadges(summary) {
  return el('div.row', Object.entries(summary).filter(([, count]) => count > 0)
    .map(([outcome, count]) => badge(OUTCOMES[outcome], `${whole(count)} ${outcome}`)));
}

function whole(number) {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ',');
}

function countOf(count, noun) {
  return `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
}

function figure(number, digits = 3) {
  if (!Number.isFinite(number)) return '–';
  const size = Math.abs(number);
  if (size === 0 || (size >= 1e-3 && size < 1e5)) return String(Number(number.toPrecision(digits)));
  return number.toExponential(digits - 1).replace(/\.?0*e\+?/, 'e');
}

// 950, 12k, 3.4M
function brief(count) {
  if (count < 1000) return String(count);
  const unit = Math.min(4, Math.floor(Math.log10(count) / 3));
  return figure(count / 1000 ** unit, 2) + ' kMGT'[unit];
}

function duration(seconds) {
  const [size, unit] = [[3600, 'h'], [60, 'min'], [1, 's'], [1e-3, 'ms'], [1e-6, 'µs']]
    .find(([least]) => seconds >= least) ?? [1e-9, 'ns'];
  return `${figure(seconds / size)} ${unit}`;
}

function dateOf(started) {
  return started.replace(/T(\d\d:\d\d).*Z$/, ' $1 UTC');
}
