
// Opens the page of a change on its briefing, with each chapter's diff and its part of the graph a click away.

/** @typedef {{file: string, line: number, lines: string[]}} Hunk */
/** @typedef {{text: string, style: string, files: string[] | null, hunks: Hunk[] | null, omitted: number}} Row */
/** @type {{headline: string, sections: {title: string, items: Row[]}[]} | null} */
const story = data.story;
/** How many rows of a section show before the rest is asked for. */
const FIRST_ROWS = 8;

/** @param {boolean} shown whether the briefing takes the graph's place */
function showStory(shown) {
  document.body.classList.toggle('story', shown);
  byId('switch').textContent = shown ? 'Graph' : 'Chapters';
}

/**
 * Shows the graph around some nodes. If they do not all fit at a size that can be read, it shows the first.
 * @param {Item[]} items
 */
function showGraph(items) {
  showStory(false);
  overview();
  const around = items.flatMap((item) => [item, ...item.users]);
  for (const boxes of [around, items, [...items.slice(0, 1), ...items[0]?.users ?? []], items.slice(0, 1)]) {
    view.fit(boxes.length > 0 ? boxes : graph.groups);
    if (view.scale >= 0.8) return;
  }
}

/**
 * @param {HTMLElement} parent
 * @param {Row} row
 */
function appendChapter(parent, row) {
  const chapter = append(parent, 'details', '');
  append(chapter, 'summary', row.text).className = row.style;
  const items = graph.items.filter((item) => item.mark !== '' && row.files?.includes(item.file));
  if (items.length > 0) append(chapter, 'button', 'Show in the graph').onclick = () => showGraph(items);
  for (const hunk of row.hunks ?? []) {
    append(chapter, 'h3', `${hunk.file}:${hunk.line}`);
    const code = append(chapter, 'pre', hunk.lines.length > 0 ? '' : 'No lines to show.');
    for (const line of hunk.lines) append(code, 'div', line).className = { '+': 'added', '-': 'deleted' }[line[0]] ?? '';
  }
  if (row.omitted > 0) append(chapter, 'p', `and ${row.omitted} more`);
}

if (story) {
  const main = byId('story');
  append(main, 'p', story.headline);
  for (const { title, items } of story.sections) {
    append(main, 'h2', title);
    let parent = main;
    items.forEach((row, i) => {
      if (i === FIRST_ROWS) append(parent = append(main, 'details', ''), 'summary', `and ${items.length - i} more`).className = 'quiet';
      if (row.files) appendChapter(parent, row);
      else append(parent, 'div', row.text).className = 'row ' + row.style;
    });
  }
  byId('switch').hidden = false;
  byId('switch').onclick = () => document.body.classList.contains('story') ? showGraph(graph.items.filter((item) => item.mark !== '')) : showStory(true);
  showStory(true);
}
