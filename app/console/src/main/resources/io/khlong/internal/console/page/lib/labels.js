// Shortens names for the map, where each has the same small room.

const MAX_LENGTH = 32;
const HEAD = 6;
const TAIL = 6;
const MAX_AROUND = 7;
const SEPARATOR = /[-_./: ]/;

/** A label for each name, and no two the same. */
export function labelsOf(names) {
  const labels = shortenedAmong(names);
  const alike = () =>
    [...Map.groupBy(labels.keys(), (name) => labels.get(name)).values()].filter((group) => group.length > 1);
  alike().forEach((group) => shortenedAmong(group).forEach((label, name) => labels.set(name, label)));
  alike().forEach((group) => group.forEach((name, index) => labels.set(name, `${labels.get(name)} ${index + 1}`)));
  return labels;
}

/** A long name keeps its ends, and the words in which it differs from the names most like it. */
function shortenedAmong(names) {
  const sorted = [...new Set(names)].sort().map((name) => [...name]);
  const parting = (one, other) => (other ? [one.findIndex((letter, at) => letter !== other[at])] : []);
  return new Map(
    sorted.map((letters, index) => [
      letters.join(""),
      shortened(letters, [...parting(letters, sorted[index - 1]), ...parting(letters, sorted[index + 1])]),
    ]),
  );
}

function shortened(letters, partings) {
  const label = (head, reach) => {
    const words = partings.map((parting) => wordAround(letters, parting, reach));
    const isKept = (at) =>
      at < head || at >= letters.length - TAIL || words.some(([first, last]) => at >= first && at <= last);
    return letters.flatMap((letter, at) => (isKept(at) ? [letter] : isKept(at - 1) ? ["…"] : []));
  };
  // The start gives way first, and then the words.
  let [head, reach] = [MAX_LENGTH, MAX_AROUND];
  while (label(head, reach).length > MAX_LENGTH) {
    [head, reach] = head > HEAD ? [head - 1, reach] : [head, reach - 1];
  }
  return label(head, reach).join("");
}

function wordAround(letters, at, reach) {
  const edge = (step) => {
    let end = at;
    while (Math.abs(end - at) < reach && !SEPARATOR.test(letters[end + step] ?? " ")) {
      end += step;
    }
    return end;
  };
  return [edge(-1), edge(1)];
}
