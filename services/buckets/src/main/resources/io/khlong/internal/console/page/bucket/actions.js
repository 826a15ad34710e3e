import { deleteDialog } from "../actions/delete.js";
import { plural } from "../lib/format.js";
import { scope } from "../lib/route.js";
import { caution, confirmDialog, formDialog } from "../parts/dialog.js";
import { s3 } from "./api.js";

export async function createBucket({ name }) {
  const place = `<CreateBucketConfiguration><LocationConstraint>${scope.region}</LocationConstraint></CreateBucketConfiguration>`;
  await s3("PUT", { bucket: name }, {}, scope.region === "us-east-1" ? undefined : place);
  return name;
}

export function destroyBucket(name) {
  return deleteDialog({
    kind: "bucket",
    name,
    consequence: "The bucket and its settings are deleted.",
    cautions: ({ objects }, { writers }) => [
      objects > 0 && `It has ${plural(objects, "object")}, and cannot be deleted until you empty it.`,
      writers("firehose") && `These Firehoses write to it: ${writers("firehose")}.`,
      writers("trigger") && `These triggers send their failures to it: ${writers("trigger")}.`,
    ],
    remove: () => s3("DELETE", { bucket: name }),
  });
}

export function upload(bucket, into) {
  function uploads({ folder }) {
    const prefix = folder && !folder.endsWith("/") ? `${folder}/` : folder;
    return Array.from(document.querySelector("dialog [name=files]").files, (file) => ({
      file,
      key: prefix + file.name,
    }));
  }
  async function warn(values) {
    const existing = (key) =>
      s3("HEAD", { bucket, key }).then(
        () => `${key} exists, and will be replaced.`,
        () => null,
      );
    return Promise.all(uploads(values).map(({ key }) => existing(key)));
  }
  async function submit(values) {
    const put = ({ file, key }) =>
      s3("PUT", { bucket, key }, { "Content-Type": file.type || "application/octet-stream" }, file);
    return `Uploaded ${plural(await inTurn(uploads(values), put, "uploaded"), "object")}.`;
  }
  formDialog({
    title: `Upload to ${bucket}`,
    fields: [
      { name: "files", type: "file", label: "Files", required: true },
      { name: "folder", label: "Folder", value: into, placeholder: "none" },
    ],
    action: "Upload",
    warn,
    submit,
  });
  document.querySelector("dialog [name=files]").multiple = true;
}

export function destroyObjects(bucket, keys) {
  let gone = 0;
  // Without a condition, S3 also succeeds for an object that is not there.
  const remove = ({ key }) =>
    s3("DELETE", { bucket, key }, { "If-Match": "*" }).catch((error) =>
      error.status === 404 ? gone++ : Promise.reject(error),
    );
  async function submit() {
    gone = 0;
    const objects = keys.map((key) => ({ key }));
    const deleted = `Deleted ${plural((await inTurn(objects, remove, "dealt with")) - gone, "object")}.`;
    return gone ? caution(`${deleted} ${plural(gone, "object")} had already gone.`) : deleted;
  }
  const subject = keys.length === 1 ? keys[0] : plural(keys.length, "object");
  confirmDialog("Delete", subject, "Buckets keep no earlier versions, so this cannot be undone.", submit);
}

/** A failure says how far the work had come. */
async function inTurn(objects, work, done) {
  for (const [index, object] of objects.entries()) {
    await work(object).catch((error) => {
      const earlier = index > 0 ? ` The ${plural(index, "object")} before it had been ${done}.` : "";
      throw new Error(`${object.key}: ${error.message}${earlier}`);
    });
  }
  return objects.length;
}
