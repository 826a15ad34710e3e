// The nodes of the map: resources, crowds of them, and what lies outside.

import { h } from "../lib/dom.js";
import { count, plural, short } from "../lib/format.js";
import { KINDS, resourceOf } from "../lib/kinds.js";
import { labelsOf } from "../lib/labels.js";
import { href, scope } from "../lib/route.js";
import { crowdDialog } from "./crowd.js";
import { emblem } from "./icons.js";

const MIN_PREFIX_LENGTH = 3;

/** A longer name fits its two lines only if it fills the first. */
const MAX_WRAPPED_LENGTH = 22;

const OUTSIDE = new Map([
  ["http", ["web", "HTTP"]],
  ["https", ["web", "HTTPS"]],
  ["email", ["mail", "Mail"]],
  ["email-json", ["mail", "Mail, as JSON"]],
  ["sms", ["phone", "SMS"]],
  ["application", ["phone", "Push"]],
  ["lambda", ["code", "Lambda"]],
  ["consumer", ["code", "Fan-out consumer"]],
  ["s3", ["storage", "Bucket of another server"]],
  ["redshift", ["storage", "Redshift"]],
  ["search", ["storage", "Search index"]],
  ["splunk", ["storage", "Splunk"]],
  ["more", ["more", "Subscribers"]],
]);

/** Returns a function that draws one of these ids, with a style. */
export function cardsOf({ nodes, crowds, links }, ids, query) {
  const known = new Map([
    ...nodes.map((node) => [node.id, ofResource(node)]),
    ...crowds.map((crowd) => [crowd.id, ofCrowd(crowd, query)]),
  ]);
  const deadEnds = new Set(links.filter((link) => link.type === "DEAD_LETTER").map((link) => link.to));
  const cards = new Map(ids.map((id) => [id, known.get(id) ?? ofUnknown(id, deadEnds.has(id))]));
  const labels = labelsOf([...cards.values()].map((card) => card.name));
  return (id, style) => {
    const { tag, attributes, look = "", kind, picture = kind, name, summary, title = name, depth } = cards.get(id);
    const tone = deadEnds.has(id) ? "dead" : kind;
    return h(
      tag,
      { key: id, class: `node ${look}`, title, style, ...attributes },
      emblem(tone, picture),
      h(
        "span",
        { class: "words" },
        h("b", { class: name.length > MAX_WRAPPED_LENGTH && !name.includes(" ") && "long" }, labels.get(name)),
        h("small", {}, summary),
      ),
      depth > 0 && h("span", { class: `depth ${tone}`, title: `${plural(depth, "message")} waiting` }, short(depth)),
    );
  };
}

function ofResource(node) {
  const name = node.title ?? node.name;
  return {
    tag: "a",
    attributes: { href: href(node.kind, node.name) },
    look: node.trouble ? "troubled" : "",
    kind: node.kind,
    name,
    summary: KINDS[node.kind].summary(node),
    title: node.trouble ? `${name}\n${node.trouble}` : name,
    depth: KINDS[node.kind].depth?.(node.numbers),
  };
}

function ofCrowd(crowd, query) {
  const own = KINDS[crowd.kind];
  const isAbsent = crowd.kind.startsWith("arn:");
  const [picture, what] = isAbsent ? ["more", "Missing, or elsewhere"] : outside(crowd.kind);
  const name = own ? plural(crowd.size, own.noun) : `${count(crowd.size)} × ${what}`;
  const named = crowd.prefix.length >= MIN_PREFIX_LENGTH ? `${crowd.prefix}…` : "Open to list them";
  return {
    tag: "button",
    attributes: { type: "button", onclick: () => crowdDialog(name, crowd.id, query) },
    look: `crowd ${crowd.troubled ? "troubled" : own ? "" : "outside"}`,
    kind: own ? crowd.kind : "outside",
    picture: own ? crowd.kind : picture,
    name,
    summary: crowd.troubled ? `${count(crowd.troubled)} in trouble` : named,
    title: `${name}: ${named}`,
    depth: own?.depth?.(crowd.numbers),
  };
}

/** The end of a link that is no resource of this account and region. */
function ofUnknown(id, takesDeadLetters) {
  const resource = resourceOf(id);
  if (!resource) {
    const [picture, summary] = outside(id);
    return { tag: "div", look: "outside", kind: "outside", picture, name: id.slice(id.indexOf(":") + 1), summary };
  }
  const { kind, name, account, region } = resource;
  const link = { tag: "a", attributes: { href: resource.href }, kind, name };
  if (account === scope.account && region === scope.region) {
    return { ...link, look: "troubled missing", summary: "does not exist" };
  }
  if (account) {
    return { ...link, summary: `${account} ${region}` };
  }
  // A bucket's ARN does not say where it is. A Firehose does without one, but a trigger cannot.
  const title = `${name}\nThis account and region have no such bucket.`;
  return takesDeadLetters
    ? { ...link, title, look: "outside", summary: "missing, or elsewhere" }
    : {
        tag: "div",
        kind,
        name,
        title: `${title} If no other has, a single server writes files instead.`,
        look: "outside",
        summary: "no such bucket here",
      };
}

function outside(id) {
  const [protocol] = id.split(":", 1);
  return OUTSIDE.get(protocol) ?? ["web", protocol];
}
