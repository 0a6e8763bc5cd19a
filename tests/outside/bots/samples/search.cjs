// What the next two bots share, as flat_search.py does for Python.
const LINES = ["012", "345", "678", "036", "147", "258", "048", "246"];
const known = new Map();

function worths(cells, me, you, empty) {
  const key = JSON.stringify([cells, me]);
  if (!known.has(key)) {
    known.set(key, cells.map((at, cell) => {
      if (at !== empty) return -2;
      const after = cells.map((old, n) => (n === cell ? me : old));
      if (LINES.some((line) => [...line].every((n) => after[n] === me))) return 1;
      return after.includes(empty) ? -Math.max(...worths(after, you, me, empty)) : 0;
    }));
  }
  return known.get(key);
}

exports.bestCells = (...position) =>
  worths(...position).flatMap((worth, n, all) => (worth === Math.max(...all) && worth > -2 ? [n] : []));
