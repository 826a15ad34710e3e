// Making, changing and ending a topic's subscriptions.

import { attributesAmong, filled, saveInTurn } from "../actions/settings.js";
import { admin, ask, exists, request } from "../lib/api.js";
import { anyRole, arnOf, queueArn } from "../lib/aws.js";
import { KINDS, resourceOf } from "../lib/kinds.js";
import { watch } from "../lib/poll.js";
import { scope, signIn } from "../lib/route.js";
import { caution, confirmDialog, editDialog, formDialog } from "../parts/dialog.js";
import { attributesIn, numbered, sns, subscribersOf } from "./api.js";

const PROTOCOLS = ["sqs", "http", "https", "email", "email-json", "sms", "lambda", "firehose", "application"];
const TAKES_RAW = ["sqs", "firehose", "http", "https"];
const PASSWORD_MASK = "****@";
const MAX_SEARCH_LENGTH = 256;

const FILTER = {
  name: "filter",
  type: "json",
  label: "Filter policy",
  placeholder: '{"kind": ["order"]}',
  api: "FilterPolicy",
};
const ON_BODY = {
  name: "onBody",
  type: "checkbox",
  label: "Filter on the body, and not on the attributes",
  when: (values) => values.filter !== "",
};
const RAW = { name: "RawMessageDelivery", type: "checkbox", label: "Deliver the bare message, with no envelope" };
const DEAD_LETTERS = {
  name: "deadLetters",
  label: "Dead-letter queue",
  placeholder: "none",
  api: ["RedrivePolicy", "deadLetterTargetArn"],
};

const subscriptionArn = (name, { id }) => arnOf("sns", `${name}:${id}`);
const redrivePolicy = (queue) => queue && JSON.stringify({ deadLetterTargetArn: queueArn(queue) });
const matching = (name, endpoint) => subscribersOf(name, endpoint.replace(/^.*@/, "").slice(-MAX_SEARCH_LENGTH));

function endpointOf({ protocol, endpoint }) {
  const isName = !endpoint.startsWith("arn:");
  return protocol === "sqs"
    ? queueArn(endpoint)
    : protocol === "firehose" && isName
      ? arnOf("firehose", `deliverystream/${endpoint}`)
      : endpoint;
}

/** SNS takes a queue, a Firehose or a device that does not exist or will refuse, and fails only when it delivers. */
async function obstacleAt(topic, arn) {
  if (/^arn:[^:]*:sns:.*:endpoint\//.test(arn)) {
    const lookUp = sns("GetEndpointAttributes", { EndpointArn: arn });
    return lookUp.then(
      () => null,
      (error) => error.status === 404 && "There is no such device",
    );
  }
  const { kind, name, account, region } = resourceOf(arn) ?? {};
  if (kind !== "queue" && kind !== "firehose") {
    return null;
  }
  if (signIn.key && account !== signIn.account) {
    return null;
  }
  if (!(await exists(kind, name, { account, region }))) {
    return `There is no ${KINDS[kind].noun} named ${name}`;
  }
  // A key that may edit a subscription need not be allowed to ask this.
  const { refusal } = kind === "queue" ? await ask("topic/refusal", { name: topic, queue: arn }).catch(() => ({})) : {};
  return refusal?.detail.replace(/\.$/, "");
}

async function deadLetterWarning(topic, queue) {
  const obstacle = queue && (await obstacleAt(topic, queueArn(queue)));
  return obstacle && `${obstacle}, so what cannot be delivered will be kept as undelivered.`;
}

async function queueNames() {
  return (await admin("resources", { kind: "queue" })).resources.map((queue) => queue.name);
}

export async function subscribe(name) {
  async function warn(values) {
    const obstacle = await obstacleAt(name, endpointOf(values));
    return [
      obstacle && `${obstacle}, so every delivery to it will fail.`,
      await deadLetterWarning(name, values.deadLetters),
    ];
  }

  async function submit(values) {
    const { protocol, filter, onBody, RawMessageDelivery, deadLetters } = values;
    const Endpoint = endpointOf(values);
    const obstacle = await obstacleAt(name, Endpoint);
    // A key that may subscribe need not be allowed to list.
    const earlier = await matching(name, Endpoint).catch(() => []);
    const id = await subscriptionId(name, protocol, Endpoint, {
      FilterPolicy: filter,
      FilterPolicyScope: onBody ? "MessageBody" : "",
      RawMessageDelivery: RawMessageDelivery ? "true" : "",
      RedrivePolicy: redrivePolicy(deadLetters),
      SubscriptionRoleArn: protocol === "firehose" ? anyRole() : "",
    });
    const before = earlier.find((each) => each.id === id);
    if (before && !before.pending) {
      return caution("It was subscribed already, and nothing has changed.");
    }
    const isOthersQueue = protocol === "sqs" && resourceOf(Endpoint).account !== scope.account;
    if (/^(http|email)/.test(protocol) || isOthersQueue) {
      return confirmationOutcome(name, { id, endpoint: Endpoint, lastFailure: before?.lastFailure });
    }
    if (obstacle) {
      return caution(`${obstacle}. The subscription is made, and its deliveries will fail.`);
    }
    return protocol === "lambda" ? "Subscribed. Only a delivery can tell whether the function exists." : "Subscribed.";
  }

  const suggestions = await queueNames();
  const fields = [
    { name: "protocol", label: "Protocol", choices: name.endsWith(".fifo") ? ["sqs"] : PROTOCOLS, half: true },
    {
      name: "endpoint",
      label: "Endpoint",
      placeholder: "a name, ARN, URL or address",
      required: true,
      suggestions,
      half: true,
    },
    FILTER,
    ON_BODY,
    { ...RAW, when: (values) => TAKES_RAW.includes(values.protocol) },
    { ...DEAD_LETTERS, suggestions },
  ];
  formDialog({ title: `Subscribe to ${name}`, fields, action: "Subscribe", warn, submit });
}

async function subscriptionId(name, Protocol, Endpoint, attributes = {}) {
  const input = { TopicArn: arnOf("sns", name), Protocol, Endpoint, ReturnSubscriptionArn: true };
  return (await sns("Subscribe", { ...input, ...numbered("Attributes", attributes) })).SubscriptionArn.split(":").at(
    -1,
  );
}

/** The request to confirm goes out after the reply, so its failure takes a moment to show. */
async function confirmationOutcome(name, { id, endpoint, lastFailure: earlier }) {
  const hasFailed = (now) => now?.lastFailure?.recovered === false && now.lastFailure.at !== earlier?.at;
  const look = async () => (await matching(name, endpoint)).find((each) => each.id === id);
  const now = await watch(look, (each) => !each?.pending || hasFailed(each) || each.protocol.startsWith("email")).catch(
    () => null,
  );
  if (now && !now.pending) {
    return "Subscribed, and the subscriber has confirmed.";
  }
  return hasFailed(now)
    ? caution(`The request to confirm failed, so the subscription is pending. ${now.lastFailure.detail}`)
    : { text: "A request to confirm is on its way. The subscription is pending until it is answered.", tone: "info" };
}

/** Subscribing again sends a new token. The page is never told a URL's password, so it has to ask for that. */
export function askAgain(name, subscriber) {
  const { protocol, endpoint } = subscriber;
  async function submit({ url = endpoint }) {
    const id = await subscriptionId(name, protocol, url);
    return id === subscriber.id
      ? confirmationOutcome(name, subscriber)
      : caution("That made a new subscription, which has been sent the request.");
  }
  const url = endpoint.includes(PASSWORD_MASK) && { name: "url", label: "The URL, with its password", required: true };
  formDialog({ title: "Send the request to confirm again?", intro: endpoint, fields: [url], action: "Resend", submit });
}

export function removePending(name, subscriber) {
  confirmDialog("Remove", subscriber.endpoint, "The request that it was sent can no longer confirm it.", async () => {
    await request("POST", "sns/pending/remove", { subscriptionArn: subscriptionArn(name, subscriber) });
    return "Removed.";
  });
}

export function unsubscribe(name, subscriber) {
  confirmDialog("Unsubscribe", subscriber.endpoint, `It gets nothing more from ${name}.`, async () => {
    await sns("Unsubscribe", { SubscriptionArn: subscriptionArn(name, subscriber) });
  });
}

export async function editSubscription(name, subscriber) {
  const SubscriptionArn = subscriptionArn(name, subscriber);
  const [reply, suggestions] = await Promise.all([sns("GetSubscriptionAttributes", { SubscriptionArn }), queueNames()]);
  const settings = attributesIn(reply);
  const { protocol } = subscriber;
  const deadLetters = JSON.parse(settings.RedrivePolicy ?? "{}").deadLetterTargetArn ?? "";
  const fields = filled(
    [
      { ...FILTER, rows: 6 },
      { ...ON_BODY, value: subscriber.filtersBody },
      TAKES_RAW.includes(protocol) && RAW,
      { ...DEAD_LETTERS, value: deadLetters.replace(arnOf("sqs", ""), ""), suggestions },
      protocol.startsWith("http") && {
        name: "DeliveryPolicy",
        type: "json",
        label: "Delivery policy",
        placeholder: '{"healthyRetryPolicy": {"numRetries": 5}}',
      },
      name.endsWith(".fifo") && {
        name: "ReplayPolicy",
        type: "json",
        label: "Replay policy",
        placeholder: '{"PointType": "Timestamp", "StartingPoint": "2030-01-31T09:00:00Z"}',
      },
      protocol === "firehose" && { name: "SubscriptionRoleArn", label: "Role", required: true },
    ],
    { ...settings, filter: settings.FilterPolicy },
  );

  function save(changes) {
    const set = (field, AttributeName, AttributeValue) =>
      field in changes && [
        fields.find((each) => each.name === field).label,
        () => sns("SetSubscriptionAttributes", { SubscriptionArn, AttributeName, AttributeValue }),
      ];
    const filter = set("filter", "FilterPolicy", changes.filter || "{}");
    const where = set("onBody", "FilterPolicyScope", changes.onBody ? "MessageBody" : "MessageAttributes");
    return saveInTurn([
      // Only a filter on the body can be nested.
      ...(changes.onBody ? [where, filter] : [filter, where]),
      set("deadLetters", "RedrivePolicy", redrivePolicy(changes.deadLetters)),
      ...Object.entries(attributesAmong(changes)).map(([attribute, value]) => set(attribute, attribute, value)),
    ]);
  }

  const warn = async (changes) => [
    await deadLetterWarning(name, changes.deadLetters),
    changes.ReplayPolicy &&
      "The subscriber is sent the archive's messages from that time on, even those that it has had.",
  ];
  editDialog({ title: "Edit the subscription", intro: subscriber.endpoint, fields, warn, save });
}
