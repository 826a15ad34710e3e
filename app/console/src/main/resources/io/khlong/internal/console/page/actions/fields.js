// What the forms for new resources share.

export const NAME = {
  name: "name",
  label: "Name",
  required: true,
  api: ["StreamName", "DeliveryStreamName", "TableName", "QueueName"],
};
export const FIFO = [
  { name: "fifo", type: "checkbox", label: "FIFO: in order within each group, and without duplicates" },
  {
    name: "byContent",
    type: "checkbox",
    label: "Know duplicates by their content",
    when: ({ name, fifo }) => fifo || name.endsWith(".fifo"),
  },
];

/** AWS wants a FIFO resource's name to say so. */
export function ordered({ name, fifo, byContent }, attribute) {
  const isFifo = fifo || name.endsWith(".fifo");
  return {
    name: isFifo && !name.endsWith(".fifo") ? `${name}.fifo` : name,
    attributes: { [attribute]: isFifo ? "true" : "", ContentBasedDeduplication: byContent ? "true" : "" },
  };
}
