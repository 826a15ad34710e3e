// Places the map's nodes in columns and rows, so that messages flow from left to right.

/** Groups the ids that links join, the largest group first. */
export function componentsOf(ids, links) {
  const groupOf = new Map(ids.map((id) => [id, [id]]));
  for (const { from, to } of links) {
    const [kept, merged] = [groupOf.get(from), groupOf.get(to)];
    if (kept !== merged) {
      kept.push(...merged);
      merged.forEach((id) => groupOf.set(id, kept));
    }
  }
  return [...new Set(groupOf.values())]
    .map((group) => group.sort())
    .sort((a, b) => b.length - a.length || a[0].localeCompare(b[0]));
}

/**
 * Gives each id of one group a column and a row. A node sits level with the middle of those that it feeds. A link that
 * skips columns gets a place in each, its `waypoints`, so that it never seems to end at a node that it passes.
 */
export function place(ids, links) {
  const members = new Set(ids);
  const own = links.filter((link) => members.has(link.from));
  const targets = new Map(ids.map((id) => [id, []]));
  own.forEach((link) => targets.get(link.from).push(link.to));
  const fed = new Set(own.map((link) => link.to));

  const places = new Map();
  const finished = [];
  let nextRow = 0;
  function visit(id) {
    const at = { column: 0, row: 0 };
    places.set(id, at);
    const rows = targets.get(id).flatMap((target) => (places.has(target) ? [] : [visit(target)]));
    at.row = rows.length ? (rows[0] + rows.at(-1)) / 2 : nextRow++;
    finished.unshift(id);
    return at.row;
  }
  // Queues that are each other's dead-letter queues have no source to start from.
  [...ids.filter((id) => !fed.has(id)), ...ids].forEach((id) => places.has(id) || visit(id));

  finished.forEach((id, position) => {
    for (const target of targets.get(id).filter((each) => finished.indexOf(each) > position)) {
      places.get(target).column = Math.max(places.get(target).column, places.get(id).column + 1);
    }
  });
  for (const id of ids.filter((each) => !fed.has(each))) {
    places.get(id).column = Math.min(...targets.get(id).map((target) => places.get(target).column)) - 1;
  }
  const waypoints = new Map(own.map((link) => [link, between(places.get(link.from), places.get(link.to))]));
  separate([...places.values(), ...[...waypoints.values()].flat()]);
  return { places, waypoints };
}

function between(from, to) {
  return Array.from({ length: to.column - from.column - 1 }, (_, step) => ({
    column: from.column + 1 + step,
    row: from.row,
  }));
}

function separate(places) {
  const freeRow = [];
  for (const at of places.sort((a, b) => a.row - b.row)) {
    at.row = Math.max(at.row, freeRow[at.column] ?? 0);
    freeRow[at.column] = at.row + 1;
  }
}
