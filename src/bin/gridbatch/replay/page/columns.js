// Reads the columns that `columns.rs` writes.

export class Columns {
  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    this.buffer = buffer;
    this.at = 0;
  }

  /** @param {string} base64 */
  static async unpack(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Columns(await new Response(inflated).arrayBuffer());
  }

  bytes() {
    const length = new DataView(this.buffer).getUint32(this.at, true);
    this.at += 4 + length;
    return new Uint8Array(this.buffer, this.at - length, length);
  }

  text() {
    return new TextDecoder().decode(this.bytes());
  }

  /** @param {Int32ArrayConstructor | Float64ArrayConstructor} Type */
  numbers(Type = Int32Array) {
    const bytes = this.bytes();
    const values = new Type(bytes.length);
    let count = 0;
    for (let i = 0; i < bytes.length; i++) {
      const negative = bytes[i] & 1;
      let size = (bytes[i] & 127) >> 1;
      for (let scale = 64; bytes[i] > 127; scale *= 128) size += (bytes[++i] & 127) * scale;
      values[count++] = negative ? -size - 1 : size;
    }
    return values.subarray(0, count);
  }

  /** @param {Int32ArrayConstructor | Float64ArrayConstructor} Type */
  differences(Type = Int32Array) {
    const values = this.numbers(Type);
    for (let i = 1; i < values.length; i++) values[i] += values[i - 1];
    return values;
  }

  /** Reads how many items each owner has, and returns the index at which each owner's items start. */
  starts() {
    const counts = this.numbers();
    const starts = new Int32Array(counts.length + 1);
    for (let i = 0; i < counts.length; i++) starts[i + 1] = starts[i] + counts[i];
    return starts;
  }
}

/**
 * Finds by binary search the first index from `start` on for which `isBefore` is false, or else `end`.
 * @param {number} start @param {number} end @param {(index: number) => boolean} isBefore
 */
export function partitionPoint(start, end, isBefore) {
  let [low, high] = [start, end];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @param {number} value @param {number} min @param {number} max */
export const clamp = (value, min, max) => Math.max(min, Math.min(max, value));
