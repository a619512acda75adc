// The recorded game, and where everything is after a step. It follows the record and knows no rule.

class Columns {
  constructor(buffer) {
    this.buffer = buffer;
    this.at = 0;
  }

  static async unpack(base64) {
    const text = atob(base64), bytes = new Uint8Array(text.length);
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

  numbers(Type = Int32Array) {
    const bytes = this.bytes(), values = new Type(bytes.length);
    let count = 0;
    for (let i = 0; i < bytes.length; i++) {
      const negative = bytes[i] & 1;
      let size = (bytes[i] & 127) >> 1;
      for (let scale = 64; bytes[i] > 127; scale *= 128) size += (bytes[++i] & 127) * scale;
      values[count++] = negative ? -size - 1 : size;
    }
    return values.subarray(0, count);
  }

  differences(Type) {
    const values = this.numbers(Type);
    for (let i = 1; i < values.length; i++) values[i] += values[i - 1];
    return values;
  }

  // From how many items each owner has, to where each owner's items start.
  starts() {
    const counts = this.numbers(), starts = new Int32Array(counts.length + 1);
    for (let i = 0; i < counts.length; i++) starts[i + 1] = starts[i] + counts[i];
    return starts;
  }
}

const NEVER = 2 ** 31 - 1;

class Game {
  constructor(data) {
    Object.assign(this, JSON.parse(data.text()));
    this.firstGround = data.bytes();
    this.paints = { step: data.differences(), cell: data.differences(), look: data.numbers() };
    this.pieces = {
      look: data.numbers(), start: data.differences(), rows: data.numbers(), cols: data.numbers(),
      comes: data.differences(), leaves: data.numbers(),
    };
    this.legs = {
      of: data.starts(), first: data.numbers(), interval: data.numbers(), moves: data.numbers(),
      down: data.numbers(), right: data.numbers(),
    };
    this.gauges = { of: data.starts(), step: data.differences(), value: data.differences() };
    this.scores = data.differences(Float64Array);
    this.events = { untold: data.numbers(), of: data.starts(), cell: data.differences() };
    this.lines = data.text().split("\n");
    this.lastStep = this.scores.length - 1;
    this.count = this.pieces.look.length;
    this.countFromTheStart();
  }

  // The record counts each leg, and the leaving, from the move before.
  countFromTheStart() {
    const { pieces, legs } = this;
    for (let piece = 0; piece < this.count; piece++) {
      let step = pieces.comes[piece];
      for (let leg = legs.of[piece]; leg < legs.of[piece + 1]; leg++) {
        legs.first[leg] += step;
        step = legs.first[leg] + (legs.moves[leg] - 1) * legs.interval[leg];
      }
      pieces.leaves[piece] = pieces.leaves[piece] ? step + pieces.leaves[piece] - 1 : NEVER;
    }
  }

  ground(step) {
    const ground = this.firstGround.slice(), { paints } = this;
    for (let i = 0; i < paints.step.length && paints.step[i] <= step; i++) ground[paints.cell[i]] = paints.look[i];
    return ground;
  }

  // The index of the piece's top left cell.
  place(piece, step) {
    const { legs } = this;
    let cell = this.pieces.start[piece];
    for (let leg = legs.of[piece]; leg < legs.of[piece + 1] && legs.first[leg] <= step; leg++) {
      const moves = Math.min(legs.moves[leg], Math.floor((step - legs.first[leg]) / legs.interval[leg]) + 1);
      cell += moves * (legs.down[leg] * this.cols + legs.right[leg]);
    }
    return cell;
  }

  gauge(piece, step) {
    let at = this.gauges.of[piece];
    while (at + 1 < this.gauges.of[piece + 1] && this.gauges.step[at + 1] <= step) at++;
    return this.gauges.value[at];
  }

  caption(step) {
    return this.lines[this.events.of[step] + step];
  }

  eventsOf(step) {
    const first = this.events.of[step], cells = this.events.cell.subarray(first, this.events.of[step + 1]);
    return Array.from(cells, (cell, index) => ({ cell, text: this.lines[first + step + 1 + index] }));
  }
}
