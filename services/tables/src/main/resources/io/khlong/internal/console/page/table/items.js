// A table's items.

import { h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { recall } from "../lib/route.js";
import { searchBox } from "../parts/controls.js";
import { disclosure, excerpt, textBlock } from "../parts/payload.js";
import { empty, paged } from "../parts/table.js";
import { dynamodb } from "./api.js";

const PAGE_ITEMS = 25;

/** Gives a search box, and the list that it narrows. */
export function itemsPanel({ TableName, KeySchema, AttributeDefinitions }, signal) {
  const keys = KeySchema.map((key) => key.AttributeName);
  const type = AttributeDefinitions.find((each) => each.AttributeName === keys[0]).AttributeType;
  let search = recall("search");

  // A position is the last key as JSON, so that the pager can compare two.
  async function load(after) {
    const page = { TableName, Limit: PAGE_ITEMS, ExclusiveStartKey: after && JSON.parse(after) };
    const { Items, LastEvaluatedKey } = await (search
      ? dynamodb("Query", {
          ...page,
          KeyConditionExpression: "#key = :key",
          ExpressionAttributeNames: { "#key": keys[0] },
          ExpressionAttributeValues: { ":key": { [type]: search } },
        })
      : dynamodb("Scan", page));
    return { items: Items, next: LastEvaluatedKey ? JSON.stringify(LastEvaluatedKey) : null };
  }

  function draw({ items }) {
    if (items.length) {
      return h(
        "div",
        { class: "rows" },
        items.map((item) => rowOf(keys, item)),
      );
    }
    if (!list.isFirstPage()) {
      return empty("No more items", "The page before was the last.");
    }
    return search
      ? empty("Nothing found", `No item's ${keys[0]} is exactly that.`)
      : empty("No items", "The table is empty.");
  }

  const list = paged(signal, load, draw);
  const box = searchBox(`Find by ${keys[0]}`, (text) => {
    search = text;
    list.restart();
  });
  return { box, element: list.element };
}

function rowOf(keys, item) {
  const key = keys.map((name) => plain(item[name]));
  const others = Object.entries(item).filter(([name]) => !keys.includes(name));
  return disclosure(
    JSON.stringify(key),
    [excerpt(key.join(" · ")), excerpt(others.map(([name, value]) => `${name}: ${plain(value)}`).join(", "))],
    textBlock(JSON.stringify(item), plural(Object.keys(item).length, "attribute")),
  );
}

/** An attribute's value without its type. */
function plain(value) {
  const [content] = Object.values(value);
  return value.NULL ? "null" : typeof content === "string" ? content : JSON.stringify(content);
}
