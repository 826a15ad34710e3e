import { createButtons, createMenu } from "../actions/create.js";
import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, perSecond } from "../lib/format.js";
import { KINDS } from "../lib/kinds.js";
import { href, scope } from "../lib/route.js";
import { rate, record, recordOverview } from "../lib/samples.js";
import { tiles } from "../parts/chart.js";
import { searchBox } from "../parts/controls.js";
import { map } from "../parts/map.js";
import { empty, footnote, live } from "../parts/table.js";
import { setAsideCard } from "./set-aside.js";

const MAP_MARGINS = 50;
const MAX_OTHER_SCOPES = 5;

export function overviewView(signal) {
  let search = "";
  const { element, refresh } = live(
    signal,
    () => load(search),
    (overview) => draw(overview, element),
  );
  const onSearch = (text) => {
    search = text;
    refresh();
  };
  const actions = h("div", { class: "actions" }, searchBox("Find a resource", onSearch), createMenu());
  return [h("header", {}, h("h1", {}, "Map"), actions), element];
}

/** The map, as wide as the element that will hold it. */
export function mapIn(holder, overview, query) {
  recordOverview(overview);
  return map(overview, holder.clientWidth - MAP_MARGINS, query);
}

/** With nothing here, the user's client may well be set to another region. */
async function load(search) {
  const overview = await ask("map", { search });
  const isEmpty = !overview.setAside.length && Object.values(overview.totals).every((total) => total.count === 0);
  const { scopes } = isEmpty ? await ask("scopes") : { scopes: [] };
  return {
    ...overview,
    isEmpty,
    search,
    elsewhere: scopes.filter(({ account, region }) => account !== scope.account || region !== scope.region),
  };
}

function draw(overview, holder) {
  if (overview.isEmpty) {
    const links = overview.elsewhere
      .slice(0, MAX_OTHER_SCOPES)
      .map((other) => [" ", h("a", { href: href("", "", other) }, `${other.account} ${other.region}`)]);
    const hint = `Account ${scope.account} has no resources in ${scope.region}. Point any AWS client at ${location.origin}, or start here.`;
    return h(
      "section",
      { class: "card" },
      empty("Nothing flows here yet", hint, createButtons()),
      links.length > 0 && footnote("There are resources in", links),
    );
  }
  const content = overview.matches
    ? mapIn(holder, overview, { search: overview.search })
    : empty("Nothing found", "No resource has that in its name.");
  return [
    setAsideCard(overview.setAside),
    totals(overview.totals),
    h(
      "section",
      { class: "card" },
      content,
      !overview.complete && footnote("There are too many resources to count them all."),
    ),
  ];
}

function totals(byKind) {
  const idOf = (kind) => `all ${kind} ${scope.account} ${scope.region}`;
  Object.entries(byKind).forEach(([kind, total]) => record(idOf(kind), total.numbers));
  const own = Object.entries(KINDS).flatMap(
    ([name, kind]) =>
      kind.tiles?.({
        total: byKind[name].count,
        sum: (key) => byKind[name].numbers[key] ?? 0,
        rate: (key) => perSecond(rate(idOf(name), key)),
      }) ?? [],
  );
  const failed = Object.values(byKind).reduce((sum, { numbers }) => sum + (numbers.failed ?? 0), 0);
  return tiles([...own, ["Failed deliveries", count(failed), "since the start", failed > 0 && "bad"]]);
}
