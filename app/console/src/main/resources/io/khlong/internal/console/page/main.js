// Shows the view that the address names.

import { ask } from "./lib/api.js";
import { KINDS, loadKinds, sections } from "./lib/kinds.js";
import { adoptScope, route, scope } from "./lib/route.js";
import { drawSidebar, refreshSidebar } from "./parts/sidebar.js";
import { empty } from "./parts/table.js";
import { listView } from "./views/list.js";
import { otherAccountView } from "./views/other-account.js";
import { overviewView } from "./views/overview.js";

const main = document.getElementById("view");

// Aborted when the user moves on, which ends the view's polling.
let visit = new AbortController();

function viewOf({ section, name, parameters }, signal) {
  const account = parameters.get("account") ?? scope.account;
  if (account !== scope.account) {
    return otherAccountView(account);
  }
  if (Object.hasOwn(KINDS, section)) {
    return name ? KINDS[section].view(name, signal) : listView(section, signal);
  }
  return Object.hasOwn(sections(), section) ? sections()[section].view(signal) : overviewView(signal);
}

function show(scopes) {
  visit.abort();
  visit = new AbortController();
  adoptScope(scopes);
  const current = route();
  document.title = current.name ? `${current.name} · Khlong` : "Khlong";
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  drawSidebar();
  refreshSidebar(visit.signal);
  main.replaceChildren(...viewOf(current, visit.signal));
  window.scrollTo(0, 0);
  if (document.activeElement === document.body) {
    // The link that had the focus has gone with the old view.
    main.focus({ preventScroll: true });
  }
}

try {
  const [scopes] = await Promise.all([ask("scopes"), loadKinds()]);
  window.addEventListener("hashchange", () => show(scopes));
  document.getElementById("skip").onclick = () => main.focus();
  show(scopes);
} catch (error) {
  main.replaceChildren(empty("The console cannot start", error.message));
}
