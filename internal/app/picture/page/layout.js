// Places the nodes. Nothing is random or simulated, so one graph always looks the same and no two labels overlap.

/** @typedef {{x: number, y: number, w: number, h: number}} Box */
/**
 * @typedef {Box & {name: string, kind: string, group: string, file: string, start: number, mark: string,
 *   style: string, code: string, users: Item[], uses: Item[], home: Group}} Item
 */
/** @typedef {Box & {name: string, items: Item[], uses: Map<Group, number>}} Group */
/** @typedef {{from: Item, to: Item, dashed: boolean}} Link */
/** @typedef {{items: Item[], groups: Group[], links: Link[], layered: boolean}} Graph */

const ROW = 28, NODE_HEIGHT = 22, LETTER = 7.3, PADDING = 14, HEADING = 34, LONGEST_LABEL = 34;
/** A graph with no more nodes than this is drawn in layers, with all its links. */
const FEW_NODES = 120;

/**
 * @param {{nodes: Item[], links: number[][]}} data
 * @returns {Graph}
 */
function layOut(data) {
  /** @type {Map<string, Group>} */
  const byName = new Map();
  const items = data.nodes;
  for (const item of items) {
    /** @type {Group} */
    const home = byName.get(item.group) ?? { name: item.group, items: [], uses: new Map(), x: 0, y: 0, w: 0, h: 0 };
    byName.set(item.group, home);
    home.items.push(item);
    Object.assign(item, { home, users: [], uses: [], h: NODE_HEIGHT, w: Math.min(item.name.length, LONGEST_LABEL) * LETTER + 16 });
  }
  const links = data.links.map(([from, to, dashed]) => ({ from: items[from], to: items[to], dashed: dashed === 1 }));
  for (const { from, to } of links) {
    from.uses.push(to);
    to.users.push(from);
    if (from.home !== to.home) from.home.uses.set(to.home, (from.home.uses.get(to.home) ?? 0) + 1);
  }
  const groups = [...byName.values()], layered = items.length <= FEW_NODES;
  if (layered) inLayers(items, groups);
  else onShelves(groups);
  return { items, groups, links, layered };
}

/**
 * Gives each package a band, with callers to the left of what they call.
 * @param {Item[]} items
 * @param {Group[]} groups
 */
function inLayers(items, groups) {
  /** @type {Map<Item, number>} */
  const heights = new Map();
  /** @type {(item: Item) => number} */
  const height = (item) => {
    if (!heights.has(item)) {
      heights.set(item, -1); // a cycle ends here
      heights.set(item, 1 + Math.max(-1, ...item.uses.map(height)));
    }
    return heights.get(item) ?? 0;
  };
  /** @type {number[]} */
  const widths = Array(1 + Math.max(0, ...items.map(height))).fill(0);
  for (const item of items) widths[height(item)] = Math.max(widths[height(item)], item.w + 70);
  /** @type {(layer: number) => number} */
  const left = (layer) => widths.slice(layer + 1).reduce((sum, width) => sum + width, PADDING);
  let y = 0;
  for (const group of groups) {
    const rows = widths.map(() => 0);
    for (const item of group.items) {
      item.x = left(height(item));
      item.y = y + HEADING + ROW * rows[height(item)]++;
    }
    Object.assign(group, { y, w: Math.max(left(-1) - 56, group.name.length * 9 + 2 * PADDING), h: HEADING + ROW * Math.max(...rows) + 8 });
    y += group.h + PADDING;
  }
}

/**
 * Makes each package a block of columns in the order of its source, and shelves the blocks, tallest first.
 * @param {Group[]} groups
 */
function onShelves(groups) {
  const gap = 60;
  for (const group of groups) {
    const rows = Math.ceil(Math.sqrt(group.items.length * 5));
    let x = PADDING;
    for (let first = 0; first < group.items.length; first += rows) {
      const column = group.items.slice(first, first + rows);
      column.forEach((item, row) => Object.assign(item, { x, y: HEADING + row * ROW }));
      x += Math.max(...column.map((item) => item.w)) + PADDING;
    }
    group.w = Math.max(x, group.name.length * 9 + 2 * PADDING);
    group.h = HEADING + ROW * Math.min(rows, group.items.length) + 8;
  }
  const width = Math.sqrt(1.6 * groups.reduce((area, group) => area + (group.w + gap) * (group.h + gap), 0));
  let x = 0, y = 0, bottom = 0;
  for (const group of [...groups].sort((a, b) => b.h - a.h)) {
    if (x > 0 && x + group.w > width) [x, y] = [0, bottom + gap];
    Object.assign(group, { x, y });
    for (const item of group.items) Object.assign(item, { x: item.x + x, y: item.y + y });
    x += group.w + gap;
    bottom = Math.max(bottom, y + group.h);
  }
}
