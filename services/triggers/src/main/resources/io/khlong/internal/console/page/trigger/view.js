import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration, perSecond, short, time } from "../lib/format.js";
import { chart, tiles } from "../parts/chart.js";
import { button, resourceLink } from "../parts/controls.js";
import { empty, facts, live, paged, table } from "../parts/table.js";
import { charts, levelSeries, rateSeries, resourceView } from "../views/resource.js";
import { configure, destroyTrigger, switchTrigger } from "./actions.js";
import { lambda } from "./api.js";

export function stateOf({ enabled, failing }) {
  return !enabled ? "Disabled" : failing ? "Failing" : "Enabled";
}

export function triggerView(name, signal) {
  return resourceView({
    kind: "trigger",
    name,
    signal,
    actions: ({ node }) => actionsFor(node),
    summary,
    panels: [
      ["Status", (tab) => live(tab, () => ask("trigger", { name }), details).element],
      ["Skipped", (tab) => paged(tab, (before) => ask("trigger/skipped", { name, before }), skipped).element],
    ],
    settings: () => lambda("GetEventSourceMapping", { UUID: name }),
  });
}

function actionsFor({ name, title, numbers: { enabled } }) {
  return [
    button(enabled ? "Disable" : "Enable", () => switchTrigger(name, title, !enabled), enabled ? "" : "primary"),
    button("Configure", () => configure(name, title)),
    button("Delete", () => destroyTrigger(name, title), "danger"),
  ];
}

function summary({ node }) {
  const { numbers } = node;
  return [
    tiles([
      ["State", stateOf(numbers), null, numbers.failing > 0 && "bad"],
      ["Behind", count(numbers.lag), numbers.lag > 0 && `oldest ${duration(numbers.lagAge)}`],
      ["Delivered", count(numbers.delivered), numbers.filtered > 0 && `${count(numbers.filtered)} filtered out`],
      ["Failed calls", count(numbers.failedCalls), `of ${count(numbers.calls)}`, numbers.failedCalls > 0 && "bad"],
      ["Skipped", count(numbers.skipped), null, numbers.skipped > 0 && "bad"],
    ]),
    charts(
      chart("Behind", short, [levelSeries(node, "lag", "Records", "info")]),
      chart("Records", perSecond, [
        rateSeries(node, "delivered", "Delivered", "good"),
        rateSeries(node, "failed", "Failed", "bad"),
      ]),
    ),
  ];
}

function details({ status }) {
  const rows = [
    ["Name", status.name],
    ["Source", resourceLink(status.sourceArn)],
    ["Target", status.target],
    ["On failure", resourceLink(status.onFailure)],
    ["Last result", status.lastResult],
    ["Open batches", count(status.openBatches)],
  ];
  return h("div", { class: "settings" }, facts(rows.filter(([, value]) => value)));
}

function skipped({ ranges }) {
  const columns = [
    ["Time", (range) => h("time", {}, time(range.at))],
    ["Range", (range) => [range.shardId, sequenceNumbers(range)]],
    ["Cause", (range) => [h("code", {}, range.condition), range.refusal && h("div", {}, range.refusal)]],
    ["Records", (range) => (range.records ? count(range.records) : "unknown"), "number"],
  ];
  return ranges.length ? table(columns, ranges) : empty("Nothing skipped", "No record of a stream has been given up.");
}

function sequenceNumbers({ startSequenceNumber, endSequenceNumber }) {
  return [...new Set([startSequenceNumber, endSequenceNumber])].map((number) => h("div", {}, h("code", {}, number)));
}
