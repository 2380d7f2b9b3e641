// Reads the blocks that page_writer.cpp and row_writer.cpp wrote.

async function loadBlock(id) {
  const text = atob(document.getElementById(`block-${id}`).textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream('deflate'))).json();
}

const COLUMN_TYPES = {
  outcome: Uint8Array, kind: Uint8Array, precision: Uint8Array, family: Uint8Array,
  fastmath: Uint8Array, change: Uint8Array, group: Uint32Array, route: Uint32Array, points: Float64Array,
  l2: Float64Array, linf: Float64Array, ulp: Float64Array,
  l2Bound: Float32Array, linfBound: Float32Array, seconds: Float32Array,
};

// Every result of some targets, one array for each column. A row is a position in them. Errors are
// in units of roundoff, and NaN where there is none.
class Rows {
  static async load(targets, words) {
    const rows = new Rows(targets, words);
    await Promise.all(rows.chunks.map(async (chunk) => rows.take(chunk, await loadBlock(chunk.columns))));
    await Promise.all(targets.map(async (target) => Object.assign(target, {pathTable: await loadBlock(target.paths)})));
    return rows;
  }

  constructor(targets, words) {
    Object.assign(this, {targets, words, count: 0, chunks: []});
    targets.forEach((target, position) => {
      target.first = this.count;
      for (const chunk of target.chunks) {
        this.chunks.push({...chunk, first: this.count, target: position});
        this.count += chunk.rows;
      }
      target.end = this.count;
    });
    this.name = new Array(this.count);
    this.target = new Uint16Array(this.count);
    this.topic = new Uint8Array(this.count);
    for (const [column, Type] of Object.entries(COLUMN_TYPES)) this[column] = new Type(this.count);
  }

  take({first, rows, target}, columns) {
    for (const column of ['name', ...Object.keys(COLUMN_TYPES)]) {
      const from = columns[column], to = this[column];
      for (let i = 0; i < rows; i++) to[first + i] = from[i] ?? NaN;
    }
    this.target.fill(target, first, first + rows);
    const topics = ['pass', ...this.targets[target].groups.map((group) => group.topic)]
      .map((topic) => TOPIC_NAMES.indexOf(topic));
    for (let row = first; row < first + rows; row++) this.topic[row] = topics[this.group[row]];
  }

  word(column, row) {
    return this.words[column][this[column][row]];
  }

  targetOf(row) {
    return this.targets[this.target[row]];
  }

  // The pieces of the library's code that a case used.
  paths(row) {
    const {names, routes} = this.targetOf(row).pathTable;
    return routes[this.route[row]].map((number) => names[number]);
  }

  // The row of a case on the target at some position, or -1.
  find(position, name) {
    const target = this.targets[position];
    if (!target) return -1;
    if (!target.rowByName) {
      target.rowByName = new Map();
      for (let row = target.first; row < target.end; row++) target.rowByName.set(this.name[row], row);
    }
    return target.rowByName.get(name) ?? -1;
  }

  where(test, {first, end} = {first: 0, end: this.count}) {
    const found = [];
    for (let row = first; row < end; row++) if (test(row)) found.push(row);
    return found;
  }

  async details(row) {
    const chunk = this.chunks.findLast(({first}) => first <= row);
    if (this.opened?.chunk !== chunk) this.opened = {chunk, details: loadBlock(chunk.details)};
    return (await this.opened.details)[row - chunk.first];
  }
}

// The numbers of a sketch's layer; core/sketch.hpp defines the codes.
function decodeLevels({peak, floor, codes}) {
  return Array.from(atob(codes), (letter) => {
    const code = letter.charCodeAt(0);
    if (code === 255) return NaN;
    if (!floor) return peak * ((code - 127) / 127);
    return code === 0 ? 0 : floor * (peak / floor) ** ((code - 1) / 253);
  });
}

function getOrAdd(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}
