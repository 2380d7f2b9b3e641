// The index of a triage. Its words are those of README.md: each document is a title or a heading,
// then lines and the rows of a table.

function triageSpan({text, code, link}) {
  if (!link) return code ? el('code', text) : text;
  return /^\.(\/\w[\w.-]*)+$/.test(text) ? el('a', {href: text}, text.slice(2)) : webLink(text);
}

function triageLines(blocks) {
  const lines = blocks.filter(({row}) => !row);
  return lines.length > 0 && el('div', lines.map(({depth, spans}) =>
    el(depth > 0 ? 'p.soft' : 'p', {style: `margin: 3px 0 3px ${18 * depth}px`}, spans.map(triageSpan))));
}

function showTriage({headline, documents: [[, ...opening], ...sections]}) {
  const [heads, ...faults] = opening.filter(({row}) => row).map(({spans}) => spans.map(triageSpan));
  showVerdict({headline}, 'Failures count as one fault only where experiments showed it.', triageLines(opening),
    heads && table(heads, faults.map(([number, ...cells], i) => [el('a', {href: `#part-${i + 1}`}, number), ...cells])));
  sections.forEach(([heading, ...blocks], i) =>
    addSection(`part-${i + 1}`, heading.spans[0].text, '', el('div.card', triageLines(blocks))));
}
