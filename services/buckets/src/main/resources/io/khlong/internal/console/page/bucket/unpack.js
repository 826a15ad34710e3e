// Unpacks the start of an object that is compressed in one of Firehose's ways.

/** Each slice of deflated data grows a thousandfold at most. */
const SLICE_BYTES = 1024;
const MAX_SNAPPY_BLOCK_BYTES = 1 << 20;
const SNAPPY_HEADER_BYTES = 16;
const ZIP_HEADER_BYTES = 30;

export function startsWith(data, magic) {
  return [...magic].every((letter, at) => data[at] === letter.charCodeAt(0));
}

/** Gives the `format`, the `data`, which may go a little past the limit, and whether it `broke` off. Null if it is not compressed. */
export async function unpacked(key, data, limit) {
  const [format, parts] = partsOf(key, data) ?? [];
  const kept = [];
  let size = 0;
  let broke = false;
  try {
    for await (const part of parts ?? []) {
      kept.push(part);
      if ((size += part.length) > limit) {
        break;
      }
    }
  } catch {
    broke = true;
  }
  return size ? { format, data: new Uint8Array(await new Blob(kept).arrayBuffer()), broke } : null;
}

function partsOf(key, data) {
  if (startsWith(data, "\x1f\x8b")) {
    return ["GZIP", inflated("gzip", data)];
  }
  if (startsWith(data, "PK\x03\x04") && data.length > ZIP_HEADER_BYTES) {
    const header = new DataView(data.buffer);
    const start = ZIP_HEADER_BYTES + header.getUint16(26, true) + header.getUint16(28, true);
    // The first file ends at its descriptor, or else at the next header.
    const end = data.findIndex((byte, at) => at > start && byte === 80 && isZipMark(data.subarray(at)));
    return ["the first file of a ZIP", inflated("deflate-raw", data.subarray(start, end < 0 ? undefined : end))];
  }
  if (startsWith(data, "\x82SNAPPY")) {
    return ["Snappy", snappyBlocks(data, SNAPPY_HEADER_BYTES, 0)];
  }
  return key.endsWith(".snappy") ? ["Hadoop's Snappy", snappyBlocks(data, 0, 4)] : null;
}

function isZipMark(data) {
  return ["PK\x07\x08", "PK\x03\x04", "PK\x01\x02"].some((mark) => startsWith(data, mark));
}

async function* inflated(format, data) {
  let at = 0;
  const pull = (out) => (at < data.length ? out.enqueue(data.slice(at, (at += SLICE_BYTES))) : out.close());
  const reader = new ReadableStream({ pull }).pipeThrough(new DecompressionStream(format)).getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    yield next.value;
  }
}

/** Each block comes after `skipped` bytes and its length. */
function* snappyBlocks(data, start, skipped) {
  for (let at = start; at < data.length;) {
    const length = new DataView(data.buffer).getUint32(at + skipped);
    at += skipped + 4;
    yield snappyBlock(data.subarray(at, (at += length)));
  }
}

function snappyBlock(block) {
  let at = 0;
  const take = (length) => {
    if (at + length > block.length) {
      throw new RangeError("The block is cut short.");
    }
    return block.subarray(at, (at += length));
  };
  const number = (length) => take(length).reduceRight((value, byte) => value * 256 + byte, 0);
  let size = 0;
  for (let scale = 1, byte = 128; byte >= 128; scale *= 128) {
    byte = number(1);
    size += (byte % 128) * scale;
  }
  const out = new Uint8Array(Math.min(size, MAX_SNAPPY_BLOCK_BYTES));
  for (let filled = 0; filled < out.length;) {
    const tag = number(1);
    const [kind, upper] = [tag & 3, tag >> 2];
    if (kind === 0) {
      const literal = take(1 + (upper < 60 ? upper : number(upper - 59)));
      out.set(literal, filled);
      filled += literal.length;
    } else {
      const back = kind === 1 ? (upper >> 3) * 256 + number(1) : number(kind === 2 ? 2 : 4);
      for (const end = filled + (kind === 1 ? 4 + (upper & 7) : 1 + upper); filled < end; filled++) {
        out[filled] = out[filled - back];
      }
    }
  }
  return out;
}
