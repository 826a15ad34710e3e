// A bucket's objects, a folder at a time.

import { ask } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { bytes, time } from "../lib/format.js";
import { href, recall } from "../lib/route.js";
import { button, clipped, searchBox } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { selection } from "../parts/selection.js";
import { empty, paged, table } from "../parts/table.js";
import { destroyObjects } from "./actions.js";
import { objectSource } from "./api.js";
import { baseName, downloadLink, previewDialog } from "./preview.js";

function folderHref(bucket, folder, more = {}) {
  return `${href("bucket", bucket)}&${new URLSearchParams({ folder, ...more })}`;
}

/** The address of a bucket's page, with one object found. */
export function objectHref(bucket, key) {
  return folderHref(bucket, key.slice(0, key.lastIndexOf("/") + 1), { search: baseName(key) });
}

export function objectsPanel(bucket, signal) {
  let folder = recall("folder");
  let search = recall("search");
  const crumbs = h("nav", { class: "crumbs", "aria-label": "Folders" });
  const chosen = selection((keys) => button("Delete", () => destroyObjects(bucket, keys), "small danger"));
  const box = searchBox("Find by a name's start", (text) => {
    search = text;
    list.restart();
  });
  const list = paged(signal, (from) => ask("bucket/objects", { name: bucket, prefix: folder + search, from }), draw);

  // In place, so that the page keeps its scroll position.
  function folderLink(target, label) {
    function onclick(event) {
      event.preventDefault();
      history.pushState(null, "", folderHref(bucket, target));
      folder = target;
      box.querySelector("input").value = search = "";
      drawCrumbs();
      crumbs.querySelector("[aria-current]").focus();
      list.restart();
    }
    return h(
      "a",
      { href: folderHref(bucket, target), "aria-current": target === folder && "location", onclick },
      label,
    );
  }

  function drawCrumbs() {
    const names = folder.split("/").slice(0, -1);
    const crumb = (name, index) => [
      h("span", {}, "/"),
      folderLink(`${names.slice(0, index + 1).join("/")}/`, name || "(no name)"),
    ];
    patch(crumbs, folderLink("", bucket), names.map(crumb));
  }

  function nameOf(row) {
    const name = clipped(row.key.slice(folder.length) || "(the folder itself)");
    const open = h("button", { type: "button", class: "link", onclick: () => preview(bucket, row) }, name);
    const parts = row.isFolder ? [icon("folder"), folderLink(row.key, name)] : [chosen.box(row.key), open];
    return h("div", { class: "object" }, parts);
  }

  function draw({ folders, objects }) {
    chosen.show(objects.map((object) => object.key));
    const rows = [...folders.map((key) => ({ key, isFolder: true })), ...objects];
    if (!rows.length) {
      return search
        ? empty("Nothing found", "No name in this folder starts with that. Case matters.")
        : empty(
            "No objects",
            !list.isFirstPage() ? "There are no more." : folder ? "This folder is empty." : "The bucket is empty.",
          );
    }
    const actions = ({ key }) => [
      downloadLink(key, objectSource(bucket, key), "small"),
      button("Delete", () => destroyObjects(bucket, [key]), "small danger"),
    ];
    const ofObject = (cell) => (row) => !row.isFolder && cell(row);
    const columns = [
      ["Name", nameOf],
      ["Size", ofObject((object) => bytes(object.size)), "number"],
      ["Modified", ofObject((object) => h("time", {}, time(object.modifiedAt))), "number"],
      ["", ofObject((object) => h("div", { class: "actions" }, actions(object)))],
    ];
    return table(columns, rows, (row) => `${row.isFolder ? "folder" : "object"} ${row.key}`);
  }

  drawCrumbs();
  return [h("div", { class: "toolbar" }, crumbs, box), chosen.bar, list.element];
}

function preview(bucket, { key, size, modifiedAt, contentType }) {
  const about = [
    ["Key", h("code", {}, key)],
    ["Type", contentType],
    ["Size", bytes(size)],
    ["Modified", time(modifiedAt)],
  ];
  previewDialog({ key, source: objectSource(bucket, key), about });
}
