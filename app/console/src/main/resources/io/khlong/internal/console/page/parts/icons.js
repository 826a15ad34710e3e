import { h, svg } from "../lib/dom.js";
import { KINDS } from "../lib/kinds.js";

const PATHS = {
  map: "M3 9.5h5v5H3zM16 4h5v5h-5zM16 15h5v5h-5zM8 12c5 0 3-5.5 8-5.5M8 12c5 0 3 5.5 8 5.5",
  mail: "M3 6h18v12H3zM3 7l9 6 9-6",
  phone: "M7 3h10v18H7zM11 17h2",
  web: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18",
  storage: "M5 6c0-3.5 14-3.5 14 0s-14 3.5-14 0zM5 6v12c0 3.5 14 3.5 14 0V6M5 12c0 3.5 14 3.5 14 0",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5",
  more: "M5 12h.5M12 12h.5M19 12h.5",
  plus: "M12 5v14M5 12h14",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l4 4",
  theme: "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z",
  chart: "M4 4v16h16M8 15l4-5 3 3 5-6",
  server: "M4 5h16v6H4zM4 13h16v6H4zM8 8h.2M8 16h.2",
  folder: "M3 6h6l2 2.5h10V19H3z",
  file: "M6 3h8l4 4v14H6zM14 3v4h4",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.2",
};

export function icon(name) {
  const path = KINDS[name]?.icon ?? PATHS[name];
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: path }));
}

/** An icon on a tile in its kind's colour. */
export function emblem(kind, name = kind) {
  return h("span", { class: `emblem ${kind}` }, icon(name));
}
