// The resources that the server cannot load. They have no page of their own, and can only be deleted.

import { h } from "../lib/dom.js";
import { KINDS } from "../lib/kinds.js";
import { button, warning } from "../parts/controls.js";

export function setAsideCard(resources) {
  const row = ({ kind, name, explanation }) => {
    const { destroy } = KINDS[kind];
    return warning([h("span", {}, explanation), destroy && button("Delete", () => destroy(name), "small danger")]);
  };
  return resources.length > 0 && h("div", { class: "set-aside" }, resources.map(row));
}
