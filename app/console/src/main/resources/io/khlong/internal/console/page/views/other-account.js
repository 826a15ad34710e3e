// Stands in for a page of an account that the signed-in key cannot see.

import { h } from "../lib/dom.js";
import { href, route, signIn } from "../lib/route.js";
import { empty } from "../parts/table.js";

export function otherAccountView(account) {
  const why =
    `It is for the account ${account}, and you are signed in with the key ${signIn.key} of the account ` +
    `${signIn.account}. To use another key, open the link in a private window.`;
  const own = h("a", { class: "button primary", href: href(route().section) }, `Go to the account ${signIn.account}`);
  return [h("section", { class: "card" }, empty("This link is for another account", why, own))];
}
