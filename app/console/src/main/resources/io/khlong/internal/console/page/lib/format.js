const EXACT = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const TIME = new Intl.DateTimeFormat(undefined, {
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
});
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const LIST = new Intl.ListFormat("en-GB");
const MAX_LISTED = 5;

export function exact(value) {
  return EXACT.format(value);
}

export function count(value) {
  return value < 100_000 ? EXACT.format(value) : COMPACT.format(value);
}

export function short(value) {
  return COMPACT.format(value >= 10 ? Math.round(value) : value);
}

export function perSecond(value) {
  return `${short(value)}/s`;
}

export function plural(value, noun, nouns = `${noun}s`) {
  return `${count(value)} ${value === 1 ? noun : nouns}`;
}

export function bytes(value) {
  const power = Math.max(0, Math.min(3, Math.floor(Math.log2(value) / 10)));
  return `${Number((value / 1024 ** power).toFixed(power ? 1 : 0))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

export function duration(millis) {
  if (millis == null) {
    return "–";
  }
  const seconds = Math.max(0, Math.round(millis / 1000));
  if (seconds < 120) {
    return `${seconds} s`;
  }
  if (seconds < 7200) {
    return `${Math.floor(seconds / 60)} min`;
  }
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)} h` : `${Math.floor(seconds / 86_400)} days`;
}

export function time(millis) {
  const date = new Date(millis);
  return date.toDateString() === new Date().toDateString()
    ? TIME.format(date)
    : `${DAY.format(date)} ${TIME.format(date)}`;
}

/** The first few names, and how many more there are. */
export function listed(names, total = names.length) {
  const shown =
    total > MAX_LISTED ? [...names.slice(0, MAX_LISTED - 1), `${count(total - MAX_LISTED + 1)} more`] : names;
  return LIST.format(shown);
}
