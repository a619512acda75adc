// Draws the board on a canvas: shapes when the cells are large enough, and one pixel a cell when they are not.

const RULER = 30, BUTTONS = 56, SMALLEST_SHAPE = 7, LARGEST_CELL = 96, STAR = 20;

const polygon = (pen, corners, radius) => {
  pen.beginPath();
  for (let i = 0; i < corners; i++) {
    const angle = (2 * Math.PI * i) / corners;
    pen.lineTo(0.5 + radius(i) * Math.sin(angle), 0.5 - radius(i) * Math.cos(angle));
  }
  pen.fill();
};

const rounded = (pen, ...box) => {
  pen.beginPath();
  pen.roundRect(...box);
};

// Each draws into the unit square, or into a rectangle of so many units.
const SHAPES = {
  bare: pen => polygon(pen, 8, () => 0.05),
  disc: pen => (rounded(pen, 0.18, 0.18, 0.64, 0.64, 0.32), pen.fill()),
  diamond: pen => polygon(pen, 4, () => 0.42),
  star: pen => polygon(pen, 10, i => (i % 2 ? 0.21 : 0.47)),
  cross: pen => polygon(pen, 16, i => [0.13, 0.34, 0.38, 0.34][i % 4]),
  spikes: pen => pen.fill(new Path2D("M.14.8 .26.42 .38.72 .5.26 .62.72 .74.42 .86.8z")),
  block: pen => pen.fillRect(0.02, 0.02, 0.96, 0.96),
  upright: pen => (rounded(pen, 0.42, 0.2, 0.16, 0.6, 0.08), pen.fill()),
  level: pen => (rounded(pen, 0.2, 0.42, 0.6, 0.16, 0.08), pen.fill()),
  tile: (pen, wide, high) => framed(pen, wide, high, 0.16, 0.3),
  outline: (pen, wide, high) => framed(pen, wide, high, 0.3, 0.1),
};

function framed(pen, wide, high, radius, tint) {
  rounded(pen, 0.08, 0.08, wide - 0.16, high - 0.16, radius);
  pen.lineWidth = 0.05;
  pen.stroke();
  pen.globalAlpha *= tint;
  pen.fill();
  pen.globalAlpha /= tint;
}

const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const columnName = col => (col < 26 ? "" : columnName(Math.floor(col / 26) - 1)) + String.fromCharCode(65 + (col % 26));

function sprite(look, side) {
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pen = canvas.getContext("2d");
  pen.scale(side, side);
  pen.fillStyle = pen.strokeStyle = colour(look.tone);
  SHAPES[look.shape](pen, 1, 1);
  return canvas;
}

class Board {
  constructor(canvas, game) {
    Object.assign(this, { canvas, game, pen: canvas.getContext("2d"), step: 0, progress: 1 });
    this.pixels = Object.assign(document.createElement("canvas"), { width: game.cols, height: game.rows });
  }

  fit() {
    const { game, canvas } = this;
    const width = canvas.clientWidth - RULER - BUTTONS - 8, height = canvas.clientHeight - 1.5 * RULER;
    this.cell = this.fitted = Math.max(0.01, Math.min(width / game.cols, height / game.rows, LARGEST_CELL));
    this.centreOn(game.cols / 2, game.rows / 2);
  }

  centreOn(col, row) {
    this.left = (this.canvas.clientWidth + RULER - BUTTONS + 8) / 2 - col * this.cell;
    this.top = (this.canvas.clientHeight + RULER / 2) / 2 - row * this.cell;
  }

  zoom(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const cell = Math.min(2 * LARGEST_CELL, Math.max(this.fitted / 2, this.cell * factor));
    this.left = x - ((x - this.left) * cell) / this.cell;
    this.top = y - ((y - this.top) * cell) / this.cell;
    this.cell = cell;
  }

  // Comes close enough to see one cell, unless the whole board is in sight already.
  visit(cell) {
    if (this.cell === this.fitted && this.cell >= 2 * SMALLEST_SHAPE) return;
    this.cell = Math.max(this.cell, 26);
    this.centreOn((cell % this.game.cols) + 0.5, Math.floor(cell / this.game.cols) + 0.5);
  }

  // `progress` runs from 0, the step before, to 1.
  draw(step = this.step, progress = this.progress) {
    Object.assign(this, { step, progress });
    const { canvas, pen, game, cell } = this, width = canvas.clientWidth, height = canvas.clientHeight;
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    pen.scale(devicePixelRatio, devicePixelRatio);
    const inSight = (start, room, count) =>
      [Math.max(0, Math.floor(-start / cell)), Math.min(count, Math.ceil((room - start) / cell))];
    const rows = inSight(this.top, height, game.rows), cols = inSight(this.left, width, game.cols);

    pen.save();
    pen.translate(this.left, this.top);
    pen.scale(cell, cell);
    pen.fillStyle = colour("board");
    pen.fillRect(0, 0, game.cols, game.rows);
    if (cell < SMALLEST_SHAPE) this.drawPixels();
    else this.drawShapes(rows, cols);
    if (progress === 1) this.drawRings();
    pen.restore();
    this.drawRulers(rows, cols);
  }

  drawPixels() {
    const { game, step, pen } = this, { pieces, cols } = game, looks = game.legend.looks;
    const image = new ImageData(cols, game.rows), pixels = new Uint32Array(image.data.buffer);
    const rgba = tone => Uint8Array.from(`${colour(tone)}ff`.match(/\w\w/g), hex => parseInt(hex, 16));
    const inks = looks.map(look => (look.shape === "bare" ? 0 : new Uint32Array(rgba(look.tone).buffer)[0]));
    const ground = game.ground(step);
    for (let at = 0; at < ground.length; at++) pixels[at] = inks[ground[at]];
    // A lone pixel is hard to see, so where there is room a piece gets several.
    const least = game.count * 50 < ground.length ? Math.ceil(2.5 / this.cell) : 1;
    for (let piece = 0; piece < game.count; piece++) {
      const look = pieces.look[piece];
      if (step < pieces.comes[piece] || step >= pieces.leaves[piece] || looks[look].shape === "outline") continue;
      const corner = game.place(piece, step), high = Math.max(pieces.rows[piece], least);
      const wide = Math.min(Math.max(pieces.cols[piece], least), cols - (corner % cols));
      for (let row = 0, at = corner; row < high; row++, at += cols) {
        for (let col = 0; col < wide; col++) pixels[at + col] = inks[look];
      }
    }
    this.pixels.getContext("2d").putImageData(image, 0, 0);
    Object.assign(pen, { imageSmoothingEnabled: this.cell * devicePixelRatio < 2, imageSmoothingQuality: "high" });
    pen.drawImage(this.pixels, 0, 0);

    // A star stays in sight from any distance.
    const star = looks.findIndex(look => look.shape === "star"), at = ground.indexOf(star), side = STAR / this.cell;
    if (at < 0) return;
    const [x, y] = [at % cols, Math.floor(at / cols)].map(start => start + (1 - side) / 2);
    pen.drawImage(sprite(looks[star], 2 * STAR), x, y, side, side);
  }

  drawShapes([top, bottom], [left, right]) {
    const { game, step, progress, pen } = this, { pieces, cols } = game, looks = game.legend.looks;
    const sprites = looks.map(look => sprite(look, Math.ceil(this.cell * devicePixelRatio)));
    const tones = looks.map(look => colour(look.tone)), ground = game.ground(progress < 1 ? step - 1 : step);
    pen.fillStyle = colour("line");
    for (let row = top; row <= bottom; row++) pen.fillRect(left, row, right - left, 0.6 / this.cell);
    for (let col = left; col <= right; col++) pen.fillRect(col, top, 0.6 / this.cell, bottom - top);
    for (let row = top; row < bottom; row++) {
      for (let col = left; col < right; col++) pen.drawImage(sprites[ground[row * cols + col]], col, row, 1, 1);
    }

    const ink = colour("ink"), between = (from, to) => from + (to - from) * progress * (2 - progress);
    for (let piece = 0; piece < game.count; piece++) {
      if (step < pieces.comes[piece] || step - (progress < 1) >= pieces.leaves[piece]) continue;
      const to = game.place(piece, step), from = progress < 1 ? game.place(piece, step - 1) : to;
      const row = between(Math.floor(from / cols), Math.floor(to / cols)), col = between(from % cols, to % cols);
      const look = pieces.look[piece], high = pieces.rows[piece], wide = pieces.cols[piece];
      if (row > bottom || row + high < top || col > right || col + wide < left) continue;
      pen.save();
      pen.translate(col, row);
      pen.fillStyle = pen.strokeStyle = tones[look];
      SHAPES[looks[look].shape](pen, wide, high);
      if (game.legend.gauge) this.drawNumber(piece, wide, high, ink);
      pen.restore();
    }
  }

  drawNumber(piece, wide, high, ink) {
    const { pen, cell } = this, size = Math.min(0.42 * Math.min(wide, high, 2) * cell + 3, 30);
    pen.translate(wide / 2, high / 2);
    pen.scale(1 / cell, 1 / cell);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", font: `700 ${size}px system-ui, sans-serif` });
    Object.assign(pen, { fillStyle: ink, strokeStyle: colour("board"), lineWidth: 3, lineJoin: "round" });
    pen.strokeText(piece + 1, 0, 1, wide * cell);
    pen.fillText(piece + 1, 0, 1, wide * cell);
  }

  // From afar, many rings would hide the board.
  drawRings() {
    const { game, pen, cell } = this, events = game.eventsOf(this.step);
    Object.assign(pen, { strokeStyle: colour("ink"), lineWidth: 1.5 / cell, globalAlpha: 0.7 });
    pen.setLineDash([4 / cell, 3 / cell]);
    for (const event of cell < SMALLEST_SHAPE ? events.slice(0, 8) : events) {
      pen.beginPath();
      pen.arc((event.cell % game.cols) + 0.5, Math.floor(event.cell / game.cols) + 0.5, Math.max(0.56, 8 / cell), 0, 7);
      pen.stroke();
    }
  }

  drawRulers([top, bottom], [left, right]) {
    const { pen, cell, canvas, game } = this;
    const x = Math.max(this.left, RULER + 6), y = Math.max(this.top, RULER - 6);
    pen.fillStyle = colour("page");
    pen.fillRect(0, 0, canvas.clientWidth, y - (y === this.top ? 2 : 0));
    pen.fillRect(0, 0, x - (x === this.left ? 2 : 0), canvas.clientHeight);
    Object.assign(pen, { fillStyle: colour("soft"), font: "12px system-ui, sans-serif", textBaseline: "middle" });
    const each = (room, from, to, label) => {
      const apart = [1, 2, 5, 10, 20, 50, 100, 1000, 10000].find(count => count * cell >= room) ?? to;
      for (let at = Math.ceil((from + 1) / apart) * apart - 1; at < to; at += apart) label(at, (at + 0.5) * cell);
    };
    pen.textAlign = "center";
    const name = col => (game.legend.lettered ? columnName(col) : `${col + 1}`);
    each(9 * name(right).length + 4, left, right, (col, along) => {
      if (this.left + along > x) pen.fillText(name(col), this.left + along, y - 11);
    });
    pen.textAlign = "right";
    each(14, top, bottom, (row, along) => this.top + along > y && pen.fillText(row + 1, x - 7, this.top + along));
  }
}
