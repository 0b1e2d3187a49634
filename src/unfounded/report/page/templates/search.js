// Finding words, whatever their case and their Unicode form, and showing where they are.

const AROUND = 90; // characters on each side of a word that was found
const MOST_HIGHLIGHTS = 1000; // in one item

const folded = (text) => text.normalize("NFKC").toLowerCase();

class Searchable {
  constructor(text) {
    this.text = text;
  }

  has(word) {
    return (this.folded ??= folded(this.text)).includes(word);
  }

  around(word) {
    // Folding changes lengths, so the place in the text is found by halving.
    let [start, end, left] = [0, this.text.length, this.folded.indexOf(word)];
    while (end - start > 8) {
      const middle = (start + end) >> 1, length = folded(this.text.slice(start, middle)).length;
      if (length <= left) [start, left] = [middle, left - length];
      else end = middle;
    }
    [start, end] = [Math.max(start - AROUND, 0), end + word.length + AROUND];
    let part = this.text.slice(start, end);
    if (start > 0) part = part.replace(/^\S{0,20}\s|^[\udc00-\udfff]?/, "… ");
    if (end < this.text.length) part = part.replace(/\s\S{0,20}$|[\ud800-\udbff]?$/, " …");
    return part;
  }
}

// Those of an item's own words, without the page's.
function textNodes(item) {
  const walker = document.createTreeWalker(item, NodeFilter.SHOW_TEXT), nodes = [];
  while (walker.nextNode()) {
    if (!walker.currentNode.parentNode.closest("summary, cite, dt, .badge, .kind, .scores")) nodes.push(walker.currentNode);
  }
  return nodes;
}

const blockOf = (node) => node?.parentNode.closest("p, div, blockquote, dd, small, .id");

// A word may run across the edge of a mark, but not of a block, so it is looked for in the item's text as a whole.
function* ranges(item, words) {
  const nodes = textNodes(item);
  let length = 0, count = 0;
  const texts = nodes.map((node, at) => node.data + (blockOf(node) === blockOf(nodes[at + 1]) ? "" : "\n"));
  const starts = texts.map((text) => (length += text.length) - text.length);
  const range = (start, end) => {
    const first = starts.findLastIndex((each) => each <= start), last = starts.findLastIndex((each) => each < end);
    return new StaticRange({
      startContainer: nodes[first], startOffset: start - starts[first], endContainer: nodes[last], endOffset: end - starts[last],
    });
  };
  for (const { 0: token, index } of texts.join("").matchAll(/\S+/g)) {
    const plain = folded(token);
    for (const word of words) {
      for (let at = plain.indexOf(word); at >= 0; at = plain.indexOf(word, at + word.length)) {
        if (count++ >= MOST_HIGHLIGHTS) return;
        yield plain.length === token.length ? range(index + at, index + at + word.length) : range(index, index + token.length);
      }
    }
  }
}

function highlight(items, words) {
  const found = new Highlight();
  for (const item of words.length ? items : []) for (const range of ranges(item, words)) found.add(range);
  CSS.highlights.set("found", found);
}

