// Ties the pointer, the keys and the side panel to the picture. Text from the graph is only ever set as textContent.

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const data = JSON.parse(byId('data').textContent ?? '');
const graph = layOut(data);
const canvas = /** @type {HTMLCanvasElement} */ (byId('map'));
const search = /** @type {HTMLInputElement} */ (byId('search'));
const panel = byId('panel');
const view = new Viewport(canvas, graph);
/** How many nodes one list of the panel holds. */
const LONGEST_LIST = 300;

/**
 * @param {HTMLElement} parent
 * @param {string} tag
 * @param {string} text
 * @returns {HTMLElement}
 */
function append(parent, tag, text) {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

/**
 * @param {string} title
 * @param {Item[]} items
 * @param {string} tone
 */
function list(title, items, tone = '') {
  append(panel, 'h3', `${title} (${items.length})`).className = tone;
  for (const item of items.slice(0, LONGEST_LIST)) {
    const row = append(panel, 'button', item.name + ' ');
    append(row, 'small', `${item.file} ${item.mark}`);
    row.onclick = () => select(item, true);
  }
  if (items.length > LONGEST_LIST) append(panel, 'p', `and ${items.length - LONGEST_LIST} more`);
}

/**
 * Shows a node's code and neighbours.
 * @param {Item} item
 * @param {boolean} travel whether to bring it into view
 */
function select(item, travel) {
  view.selected = item;
  view.lit = new Set([item, ...item.users, ...item.uses]);
  panel.replaceChildren();
  append(panel, 'h2', item.name);
  append(panel, 'small', [item.kind, item.start > 0 ? `${item.file}:${item.start}` : '', item.mark].filter(Boolean).join(' · '));
  if (item.code !== '') append(panel, 'pre', item.code);
  list('Used by', item.users, 'in');
  list('Uses', item.uses, 'out');
  panel.scrollTop = 0;
  if (travel) view.fit([item]);
  else view.draw();
}

/** Shows what the search finds or, with none, what the graph holds. */
function overview() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  view.selected = view.lit = undefined;
  panel.replaceChildren();
  if (words.length > 0) {
    /** @type {(item: Item) => number} */
    const distance = (item) => item.name === search.value ? 0 : item.name.length + (words.every((word) => item.name.toLowerCase().includes(word)) ? 0 : 1000);
    const found = graph.items.filter((item) => words.every((word) => `${item.name} ${item.file}`.toLowerCase().includes(word)));
    view.lit = new Set(found);
    list('Found', found.sort((a, b) => distance(a) - distance(b)));
  } else {
    append(panel, 'h2', `${graph.items.length} nodes, ${graph.links.length} links`);
    append(panel, 'p', 'Drag to pan and scroll to zoom. Click a package to enter it, and a node for its code and neighbours.');
    for (const [title, style] of [['Broken', 'broken'], ['Changed', 'changed']]) {
      const marked = graph.items.filter((item) => item.style === style);
      if (marked.length > 0) list(title, marked);
    }
    const named = graph.groups.filter((group) => group.name !== '');
    if (named.length > 0) append(panel, 'h3', `Packages (${named.length})`);
    for (const group of named) {
      const row = append(panel, 'button', group.name + ' ');
      append(row, 'small', String(group.items.length));
      row.onclick = () => view.fit([group]);
    }
  }
  view.draw();
}

/** @param {PointerEvent} event */
function click(event) {
  const { item, group } = view.at(event.offsetX, event.offsetY);
  if (item && (view.scale >= READABLE || graph.layered)) select(item, false);
  else if (item) select(item, true);
  else if (group && !view.lit && view.scale < READABLE) view.fit([group]);
  else overview();
}

/** @type {{x: number, y: number, moved: number} | undefined} */
let drag;
canvas.onpointerdown = (/** @type {PointerEvent} */ event) => { drag = { x: event.clientX, y: event.clientY, moved: 0 }; };
window.onpointermove = (event) => {
  if (!drag) {
    const { item } = event.target === canvas ? view.at(event.offsetX, event.offsetY) : {};
    canvas.title = item?.name ?? '';
    canvas.style.cursor = item ? 'pointer' : '';
    return;
  }
  const dx = event.clientX - drag.x, dy = event.clientY - drag.y;
  drag = { x: event.clientX, y: event.clientY, moved: drag.moved + Math.abs(dx) + Math.abs(dy) };
  view.pan(dx, dy);
};
window.onpointerup = (event) => {
  if (drag && drag.moved < 5 && event.target === canvas) click(event);
  drag = undefined;
};
window.onpointercancel = () => { drag = undefined; };
canvas.addEventListener('wheel', (event) => {
  event.preventDefault();
  view.zoom(Math.exp(-event.deltaY * (event.deltaMode === 0 ? 0.002 : 0.05)), event.offsetX, event.offsetY);
}, { passive: false });

const actions = { closer: () => view.zoom(1.5), further: () => view.zoom(1 / 1.5), fit: () => view.fit(graph.groups) };
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
/** @type {Record<string, () => void>} */
const keys = {
  '/': () => search.select(), '+': actions.closer, '=': actions.closer, '-': actions.further, 0: actions.fit,
  ArrowLeft: () => view.pan(80, 0), ArrowRight: () => view.pan(-80, 0), ArrowUp: () => view.pan(0, 80), ArrowDown: () => view.pan(0, -80),
};
window.onkeydown = (event) => {
  if (document.body.classList.contains('story')) return;
  if (event.key === 'Escape') {
    search.value = '';
    search.blur();
    overview();
  } else if (event.target === search) {
    if (event.key === 'Enter' && !view.selected) panel.querySelector('button')?.click();
  } else if (keys[event.key] && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    keys[event.key]();
  }
};
search.oninput = overview;
window.onresize = () => view.draw();
matchMedia('(prefers-color-scheme: dark)').onchange = () => view.draw();

overview();
actions.fit();
