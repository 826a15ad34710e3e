// Deletes every object in a bucket.

import { plural } from "../lib/format.js";
import { caution, confirmDialog } from "../parts/dialog.js";
import { s3, textsIn } from "./api.js";

/** So many of the longest keys fit in one request, however they are escaped. */
const PAGE_KEYS = 500;
const UNFIT_FOR_XML = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/;

export function emptyBucket(bucket) {
  // It goes through the keys once, so that it ends even while something writes to the bucket.
  async function submit(values, cancelled) {
    let deleted = 0;
    const soFar = () => `Deleted ${plural(deleted, "object")}.`;
    try {
      for (let keys = await keysAfter(bucket, ""); keys.length; keys = await keysAfter(bucket, keys.at(-1))) {
        if (cancelled.aborted) {
          return caution(`Stopped. ${soFar()}`);
        }
        await deleteAll(bucket, keys, (more) => (deleted += more));
      }
      return (await keysAfter(bucket, "")).length ? caution(`${soFar()} Others have been written since.`) : soFar();
    } catch (error) {
      throw new Error(`${soFar()} ${error.message}`);
    }
  }
  confirmDialog("Empty", bucket, "Every object in it is deleted, in every folder. This cannot be undone.", submit);
}

async function keysAfter(bucket, key) {
  const query = { bucket, "list-type": 2, "encoding-type": "url", "max-keys": PAGE_KEYS };
  const listing = await (await s3("GET", key ? { ...query, "start-after": key } : query)).text();
  return textsIn(listing, "Key").map((text) => decodeURIComponent(text.replaceAll("+", " ")));
}

async function deleteAll(bucket, keys, onDeleted) {
  const { together = [], alone = [] } = Object.groupBy(keys, (key) => (UNFIT_FOR_XML.test(key) ? "alone" : "together"));
  for (const key of alone) {
    await s3("DELETE", { bucket, key });
    onDeleted(1);
  }
  if (together.length) {
    const escaped = (key) => key.replace(/[<&>\r\n\t]/g, (letter) => `&#${letter.charCodeAt(0)};`);
    const objects = together.map((key) => `<Object><Key>${escaped(key)}</Key></Object>`);
    const body = `<Delete><Quiet>true</Quiet>${objects.join("")}</Delete>`;
    const reply = await (await s3("POST", { bucket, delete: "" }, { "Content-Type": "application/xml" }, body)).text();
    const kept = textsIn(reply, "Key");
    onDeleted(together.length - kept.length);
    if (kept.length) {
      throw new Error(`${kept[0]} was not deleted. ${textsIn(reply, "Message")[0]}`);
    }
  }
}
