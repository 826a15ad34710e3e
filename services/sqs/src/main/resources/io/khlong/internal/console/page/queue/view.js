import { admin, ask } from "../lib/api.js";
import { arnOf } from "../lib/aws.js";
import { h } from "../lib/dom.js";
import { count, duration, perSecond, plural, short, time } from "../lib/format.js";
import { resourceOf } from "../lib/kinds.js";
import { refreshAll } from "../lib/poll.js";
import { href } from "../lib/route.js";
import { chart, tiles } from "../parts/chart.js";
import { badge, button, chooser, searchBox } from "../parts/controls.js";
import { attributeFacts, disclosure, excerpt, payloadBlock, payloadExcerpt } from "../parts/payload.js";
import { empty, facts, footnote, live, paged, table } from "../parts/table.js";
import { charts, levelSeries, rateSeries, resourceView } from "../views/resource.js";
import { configure, destroy, purge, redrive, send, settingsOf } from "./actions.js";
import { sqs } from "./api.js";
import { receive } from "./receive.js";

const STATES = {
  ready: ["Ready", "good"],
  inFlight: ["In flight", "info"],
  delayed: ["Delayed", "warn"],
  moving: ["Moving", "info"],
  gone: ["Gone", "quiet"],
};

/** Every way in and out, for whoever is looking for a message that is not here. */
const LEDGER = [
  ["sent", "sent"],
  ["deadLettersIn", "came as dead letters"],
  ["deduplicated", "dropped as duplicates"],
  ["deleted", "deleted"],
  ["deadLettered", "dead-lettered"],
  ["redriven", "redriven"],
  ["expired", "expired"],
  ["purged", "purged"],
];

export function queueView(name, signal) {
  return resourceView({
    kind: "queue",
    name,
    signal,
    actions: [
      button("Send", () => send(name), "primary"),
      button("Receive", () => receive(name)),
      button("Redrive", () => redrive(name)),
      button("Configure", () => configure(name)),
      button("Purge", () => purge(name), "danger"),
      button("Delete", () => destroy(name), "danger"),
    ],
    summary,
    panels: [
      ["Messages", (tab) => messages(name, tab)],
      name.endsWith(".fifo") && ["Groups", (tab) => groups(name, tab)],
      ["Redrives", (tab) => redrives(name, tab)],
    ],
    settings: () => settingsOf(name),
  });
}

function summary({ now, node, lastReceiveAt }) {
  const { numbers } = node;
  const entries = LEDGER.filter(([key]) => numbers[key] > 0 || key === "sent" || key === "deleted");
  return [
    tiles([
      ["Ready", count(numbers.ready)],
      ["In flight", count(numbers.inFlight)],
      ["Delayed", count(numbers.delayed)],
      ["Oldest message", numbers.ready + numbers.inFlight + numbers.delayed ? duration(numbers.oldestAge) : "–"],
      ["Last receive", lastReceiveAt ? `${duration(now - lastReceiveAt)} ago` : "none"],
    ]),
    charts(
      chart("Depth", short, [
        levelSeries(node, "ready", "Ready", "good"),
        levelSeries(node, "inFlight", "In flight", "info"),
        levelSeries(node, "delayed", "Delayed", "warn"),
      ]),
      chart("Messages", perSecond, [
        rateSeries(node, "sent", "Sent", "good"),
        rateSeries(node, "received", "Received", "info"),
        rateSeries(node, "deleted", "Deleted", "topic"),
      ]),
    ),
    h(
      "p",
      { class: "ledger" },
      "Since the server started",
      entries.map(([key, what]) => h("span", {}, h("b", {}, count(numbers[key])), ` ${what}`)),
    ),
  ];
}

function messages(name, signal) {
  const wanted = { state: "", search: "" };
  let shown = [];
  const isOpen = ({ id }) => element.querySelector(`details[open][data-key="${id}"]`);
  const draw = ({ now, messages: listed, next }) => {
    // A message that is being read stays, although a consumer has taken it.
    const isWholeQueue = !wanted.state && !wanted.search && isFirstPage();
    const gone = shown.filter((old) => isWholeQueue && isOpen(old) && !listed.some(({ id }) => id === old.id));
    const found = (shown = [...gone.map((old) => ({ ...old, state: "gone" })), ...listed]);
    if (found.length) {
      return found.map((message) => messageRow(message, now));
    }
    return next === null
      ? empty("No messages", "Messages show here, oldest first. Looking at them does not receive them.")
      : empty("None so far", "The queue is deep. Next goes on looking.");
  };
  const { element, restart, isFirstPage } = paged(
    signal,
    (from) => admin("queue/messages", { name, from, search: wanted.search, state: wanted.state || null }),
    draw,
  );
  const narrow = (key) => (value) => {
    wanted[key] = value;
    shown = [];
    restart();
  };
  const states = [
    ["", "All"],
    ["ready", "Ready"],
    ["inFlight", "In flight"],
    ["delayed", "Delayed"],
  ];
  return [
    h(
      "div",
      { class: "toolbar" },
      chooser("segments", states, narrow("state")),
      searchBox("Find an id or text", narrow("search")),
    ),
    element,
  ];
}

function messageRow(message, now) {
  const body = { text: message.body, bytes: new Blob([message.body]).size };
  const source = message.deadLetterSource;
  const envelope = envelopeOf(body.text);
  return disclosure(
    message.id,
    [
      h("span", { class: "lead" }, badge(...STATES[message.state])),
      envelope ? [badge(envelope.topic, "topic"), excerpt(envelope.message)] : payloadExcerpt(body),
      h("span", { class: "muted" }, message.receiveCount > 0 && plural(message.receiveCount, "receive")),
      h("time", {}, time(message.sentAt)),
    ],
    payloadBlock(body),
    facts([
      ["Message id", h("code", {}, message.id)],
      ["Visible in", message.hiddenUntil && duration(message.hiddenUntil - now)],
      ["Group", message.groupId],
      ["Deduplication id", message.deduplicationId],
      ["Dead letter of", source && h("a", { href: href("queue", source) }, source)],
      ...attributeFacts(
        Object.entries(message.attributes).map(([name, { type, value }]) => ({ name, type, value: { text: value } })),
      ),
    ]),
  );
}

/** Every envelope from a topic begins alike, so the row shows what is inside. */
function envelopeOf(text) {
  try {
    const { Type, TopicArn, Message } = JSON.parse(text);
    return (
      Type === "Notification" &&
      typeof Message === "string" && { topic: resourceOf(TopicArn).name.slice(0, 40), message: Message }
    );
  } catch {
    return null;
  }
}

function groups(name, signal) {
  const load = () => Promise.all([ask("queue/groups", { name }), ask("queue", { name })]);
  const draw = ([{ groups: shown, seen, blocked, complete }, { now }]) => {
    if (!shown.length) {
      return empty("No groups", "A group is here for as long as it has messages.");
    }
    const columns = [
      ["Group", (group) => h("code", {}, group.id)],
      ["Messages", (group) => count(group.messages), "number"],
      ["State", (group) => (group.state === "READY" ? badge("Free", "good") : badge("Blocked", "warn"))],
      ["Its oldest message", (group) => [h("code", {}, group.head), h("div", { class: "muted" }, headOf(group, now))]],
    ];
    const reach = complete ? "in the queue" : "at the front of the queue";
    return [
      table(columns, shown, (group) => group.head),
      footnote(`${plural(seen, "group")} ${reach}, ${count(blocked)} blocked.`),
    ];
  };
  return live(signal, load, draw).element;
}

function headOf({ state, hiddenUntil, receiveCount, sentAt }, now) {
  const left = duration(hiddenUntil - now);
  switch (state) {
    case "IN_FLIGHT":
      return `In flight, after ${plural(receiveCount, "receive")}. The group waits until it is deleted, or for another ${left}.`;
    case "DELAYED":
      return `Delayed for another ${left}.`;
    case "MOVING":
      return "On its way to another queue.";
    default:
      return `Ready, and waiting for a receive. Sent ${duration(now - sentAt)} ago.`;
  }
}

function redrives(name, signal) {
  const cancel = (task) => () => sqs("CancelMessageMoveTask", { TaskHandle: task.TaskHandle }).then(refreshAll);
  const columns = [
    ["Started", (task) => time(task.StartedTimestamp)],
    ["To", (task) => task.DestinationArn ?? "each message's source"],
    [
      "Moved",
      (task) =>
        `${count(task.ApproximateNumberOfMessagesMoved)} of ${count(task.ApproximateNumberOfMessagesToMove ?? 0)}`,
    ],
    [
      "Status",
      (task) => [badge(task.Status.toLowerCase(), task.FailureReason ? "bad" : "quiet"), " ", task.FailureReason],
    ],
    ["", (task) => task.TaskHandle && button("Cancel", cancel(task), "small"), "number"],
  ];
  const draw = ({ Results: tasks = [] }) =>
    tasks.length
      ? table(columns, tasks)
      : empty("No redrives", "A redrive moves dead letters back to the queue that they came from.");
  return live(signal, () => sqs("ListMessageMoveTasks", { SourceArn: arnOf("sqs", name), MaxResults: 10 }), draw)
    .element;
}
