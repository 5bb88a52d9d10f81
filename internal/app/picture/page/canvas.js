// Draws what is in view. From afar that is the packages and their ties, and from near the nodes and their names.

/** The scale below which names are too small to read. */
const READABLE = 0.5;
const STRONGEST_TIES = 24;

/** @type {(box: Box, x: number, y: number) => boolean} */
const holds = (box, x, y) => box.x <= x && x <= box.x + box.w && box.y <= y && y <= box.y + box.h;

class Viewport {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Graph} graph
   */
  constructor(canvas, graph) {
    this.canvas = canvas;
    this.graph = graph;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    this.theme = getComputedStyle(canvas);
    // The point of the graph at the canvas's corner, and the pixels to one of its units.
    this.x = 0;
    this.y = 0;
    this.scale = 1;
    /** @type {Item | undefined} */
    this.selected = undefined;
    /** @type {Set<Item> | undefined} The nodes that stay bright while all others fade. */
    this.lit = undefined;
  }

  /**
   * Moves and zooms so that some boxes are all in view.
   * @param {Box[]} boxes
   */
  fit(boxes) {
    let [left, top, right, bottom] = boxes.length > 0 ? [Infinity, Infinity, -Infinity, -Infinity] : [0, 0, 1, 1];
    for (const b of boxes) [left, top, right, bottom] = [Math.min(left, b.x), Math.min(top, b.y), Math.max(right, b.x + b.w), Math.max(bottom, b.y + b.h)];
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.scale = Math.min(1.2, 0.94 * width / (right - left), 0.94 * height / (bottom - top)) || 1;
    this.x = (left + right - width / this.scale) / 2;
    this.y = (top + bottom - height / this.scale) / 2;
    this.draw();
  }

  /**
   * @param {number} dx in pixels
   * @param {number} dy
   */
  pan(dx, dy) {
    this.x -= dx / this.scale;
    this.y -= dy / this.scale;
    this.draw();
  }

  /**
   * Zooms about a pixel, which stays where it is.
   * @param {number} factor
   * @param {number} px
   * @param {number} py
   */
  zoom(factor, px = this.canvas.clientWidth / 2, py = this.canvas.clientHeight / 2) {
    const before = this.scale;
    this.scale = Math.min(4, Math.max(0.005, before * factor));
    this.pan(px - px * this.scale / before, py - py * this.scale / before);
  }

  /**
   * @param {number} px
   * @param {number} py
   * @returns {{item?: Item, group?: Group}} what lies under a pixel
   */
  at(px, py) {
    const x = this.x + px / this.scale, y = this.y + py / this.scale;
    const group = this.graph.groups.find((g) => holds(g, x, y));
    return { group, item: group?.items.find((item) => holds(item, x, y)) };
  }

  draw() {
    const { canvas, pen, graph, scale, selected } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.scale(scale * devicePixelRatio, scale * devicePixelRatio);
    pen.translate(-this.x, -this.y);
    pen.textBaseline = 'middle';
    const right = this.x + canvas.clientWidth / scale, bottom = this.y + canvas.clientHeight / scale;
    /** @type {(b: Box) => boolean} */
    const inView = (b) => b.x < right && b.y < bottom && b.x + b.w > this.x && b.y + b.h > this.y;
    const groups = graph.groups.filter(inView), near = scale >= READABLE || graph.layered;

    pen.fillStyle = this.colour('group');
    pen.strokeStyle = this.colour('line');
    pen.lineWidth = 1 / scale;
    for (const g of groups) {
      pen.fillRect(g.x, g.y, g.w, g.h);
      pen.strokeRect(g.x, g.y, g.w, g.h);
    }
    pen.globalAlpha = this.lit ? 0.25 : 0.9;
    if (graph.layered) for (const link of graph.links) this.arrow(link.from, link.to, 'line', link.dashed);
    for (const g of groups) this.drawItems(g.items.filter(inView), near);
    pen.globalAlpha = 1;
    if (!near && !this.lit) this.drawTies();
    for (const user of selected?.users ?? []) this.arrow(user, selected ?? user, 'in', false);
    for (const used of selected?.uses ?? []) this.arrow(selected ?? used, used, 'out', false);
    if (selected) this.drawItems([...(this.lit ?? [])].filter(inView), near);
    for (const g of groups) this.drawName(g, near);
  }

  /**
   * @param {string} role
   * @returns {string}
   */
  colour(role) { return this.theme.getPropertyValue('--' + role); }

  /**
   * @param {Item[]} items
   * @param {boolean} named
   */
  drawItems(items, named) {
    const { pen } = this;
    const [node, type, changed, broken, text, faint, line, out] = ['node', 'type', 'changed', 'broken', 'text', 'faint', 'line', 'out'].map((role) => this.colour(role));
    pen.font = '12px ui-monospace, monospace';
    pen.setLineDash([]);
    for (const item of items) {
      const lit = this.lit?.has(item);
      pen.globalAlpha = this.lit && !lit ? 0.35 : 1;
      pen.fillStyle = { changed, broken }[item.style] ?? (lit && !named ? out : item.kind === 'type' ? type : node);
      pen.fillRect(item.x, item.y, item.w, item.h);
      if (!named) continue;
      pen.strokeStyle = lit ? text : line;
      pen.lineWidth = item === this.selected ? 3 : 1;
      pen.strokeRect(item.x, item.y, item.w, item.h);
      pen.fillStyle = item.style === 'test' ? faint : text;
      const name = item.name.length > LONGEST_LABEL ? item.name.slice(0, 12) + '…' + item.name.slice(13 - LONGEST_LABEL) : item.name;
      pen.fillText(name, item.x + 8, item.y + item.h / 2, item.w - 12);
    }
  }

  /** Draws the strongest ties between packages. */
  drawTies() {
    const { pen } = this;
    pen.strokeStyle = this.colour('out');
    pen.globalAlpha = 0.25;
    const ties = this.graph.groups.flatMap((from) => [...from.uses].map(([to, count]) => ({ from, to, count })));
    for (const { from, to, count } of ties.sort((a, b) => b.count - a.count).slice(0, STRONGEST_TIES)) {
      pen.lineWidth = Math.min(5, 0.5 + Math.log10(count)) / this.scale;
      pen.beginPath();
      pen.moveTo(from.x + from.w / 2, from.y + from.h / 2);
      pen.lineTo(to.x + to.w / 2, to.y + to.h / 2);
      pen.stroke();
    }
    pen.globalAlpha = 1;
  }

  /**
   * Names a package. From afar the name keeps its size on the screen, and loses its first folders if it must.
   * @param {Group} group
   * @param {boolean} near
   */
  drawName(group, near) {
    const { pen } = this, size = near ? 14 : 12 / this.scale, room = Math.floor(group.w / (size * 0.68));
    let name = group.name;
    if (room < 4 || name === '') return;
    while (name.length > room && name.includes('/')) name = name.slice(name.indexOf('/') + 1);
    if (name.length > room) name = name.slice(0, room - 1) + '…';
    const x = near ? Math.max(group.x + PADDING, this.x + 4) : group.x + size / 4, y = Math.max(group.y + Math.max(HEADING / 2, size * 0.7), this.y + size);
    pen.font = `600 ${size}px system-ui, sans-serif`;
    pen.setLineDash([]);
    pen.strokeStyle = this.colour('group');
    pen.lineJoin = 'round';
    pen.lineWidth = size / 2;
    pen.strokeText(name, x, y);
    pen.fillStyle = this.colour('text');
    pen.fillText(name, x, y);
  }

  /**
   * @param {Box} from
   * @param {Box} to
   * @param {string} role
   * @param {boolean} dashed
   */
  arrow(from, to, role, dashed) {
    const { pen } = this, x1 = from.x + from.w, y1 = from.y + from.h / 2, x2 = to.x, y2 = to.y + to.h / 2;
    const bend = Math.max(40, Math.min(200, Math.abs(x2 - x1) / 2));
    pen.strokeStyle = pen.fillStyle = this.colour(role);
    pen.lineWidth = 1.3 / Math.min(1, this.scale);
    pen.setLineDash(dashed ? [5, 4] : []);
    pen.beginPath();
    pen.moveTo(x1, y1);
    pen.bezierCurveTo(x1 + bend, y1, x2 - bend, y2, x2 - 6, y2);
    pen.stroke();
    pen.beginPath();
    pen.moveTo(x2, y2);
    pen.lineTo(x2 - 8, y2 - 4);
    pen.lineTo(x2 - 8, y2 + 4);
    pen.fill();
  }
}
