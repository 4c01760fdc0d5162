"use strict";

/** Plotly only gets the tiles that can be seen, so drawing takes as long for any number of classes. */
(() => {
  const MOST_PARTS = 120;
  const SMALLEST_TILE = 1 / 600;
  const SMALLEST_LABELLED = 1 / 150; // measuring labels is most of the time that drawing takes
  const LETTERS_ACROSS = 100;
  const COLOURS = [[0, "#f1f2f4"], [0.5, "#a8dbc8"], [1, "#5aa2e6"]];
  const section = document.getElementById("sizes");
  const chart = document.getElementById("treemap");
  const newNode = (name, parent) => ({ name, parent, before: 0, after: 0, children: new Map() });
  const root = newNode("All libraries", null);
  let area = "before";
  let focus = root;
  let tiles = [];

  for (const [library, holder, name, before, after, newName] of build.classes) {
    const path = [root];
    for (const key of [library, holder, name]) {
      const parent = path.at(-1);
      if (!parent.children.has(key)) parent.children.set(key, newNode(texts[key], parent));
      path.push(parent.children.get(key));
    }
    for (const node of path) {
      node.before += before;
      node.after += after;
    }
    Object.assign(path.at(-1), { className: holder ? `${texts[holder]}.${texts[name]}` : texts[name], newName });
  }

  const label = (node) => node.name || "(unnamed package)";

  /** The largest children, and one group for all others, which can be zoomed into like any node. */
  function parts(node, smallest) {
    const all = [...node.children.values()].sort((first, second) => second[area] - first[area]);
    const count = Math.min(all.filter((child) => child[area] >= smallest).length, MOST_PARTS);
    const rest = all.slice(count);
    if (rest.length < 2) return all;
    if (count === 0) return [];
    const group = newNode(`${grouped(rest.length)} more`, node.isGroup ? node.parent : node);
    for (const child of rest) {
      group.children.set(child, child);
      group.before += child.before;
      group.after += child.after;
    }
    return [...all.slice(0, count), Object.assign(group, { isGroup: true })];
  }

  /** Plotly would shrink a long label until nobody could read it. A package is known best by its end. */
  function fittingLabel(node) {
    const [text, share] = [label(node), node[area] / focus[area]];
    const room = Math.round(LETTERS_ACROSS * Math.sqrt(share));
    if (share < SMALLEST_LABELLED) return "";
    if (text.length <= room + 1) return text;
    return node.parent?.parent && node.className === undefined ? `…${text.slice(-room)}` : `${text.slice(0, room)}…`;
  }

  function hoverText(node) {
    const renamed = node.newName ? `<br>now ${plainLabel(texts[node.newName])}` : "";
    return `${plainLabel(node.className ?? label(node))}<br>${grouped(node.before)} → ${grouped(node.after)} bytes${renamed}`;
  }

  function drawTiles() {
    tiles = [{ node: focus, parent: "", depth: 0 }];
    for (const [index, { node, depth }] of tiles.entries()) {
      if (depth > 0 && node.isGroup) continue;
      for (const part of parts(node, depth === 0 ? 0 : focus[area] * SMALLEST_TILE)) {
        if (part[area] > 0) tiles.push({ node: part, parent: `tile${index}`, depth: depth + 1 });
      }
    }
    const nodes = tiles.map((tile) => tile.node);
    const trace = {
      type: "treemap",
      ids: tiles.map((tile, index) => `tile${index}`),
      parents: tiles.map((tile) => tile.parent),
      labels: nodes.map((node) => plainLabel(fittingLabel(node))),
      values: nodes.map((node) => node[area]),
      hovertext: nodes.map(hoverText),
      hoverinfo: "text",
      branchvalues: "total",
      sort: false,
      textfont: { color: "#101820" },
      pathbar: { visible: false },
      tiling: { pad: 1 },
      marker: {
        colors: nodes.map((node) => (node.before ? Math.min(node.after / node.before, 1) : 1)),
        colorscale: COLOURS,
        cmin: 0,
        cmax: 1,
        colorbar: { title: { text: "bytes that remain", side: "right" }, tickformat: ".0%", thickness: 10, outlinewidth: 0 },
        line: { color: "#7d8794", width: 0.4 },
        pad: { t: 20, l: 2, r: 2, b: 2 },
      },
    };
    return drawChart(chart, [trace], { margin: { t: 0, l: 0, r: 0, b: 0 } });
  }

  function choose(node) {
    if (node.className !== undefined) return whyKept.open(node.className);
    focus = node;
    draw();
  }

  function nodeButton(node) {
    return element("button", { onclick: () => choose(node) }, label(node));
  }

  function tableRow(node) {
    const numbers = [node.before, node.after].map((bytes) => element("td", { className: "number" }, grouped(bytes)));
    return element("tr", {}, element("td", {}, nodeButton(node)), ...numbers);
  }

  function draw() {
    const path = [];
    for (let node = focus; node; node = node.parent) path.unshift(nodeButton(node));
    section.querySelector(".path").replaceChildren(...path);
    section.querySelector("tbody").replaceChildren(...parts(focus, 0).map(tableRow));
    return drawTiles();
  }

  section.querySelector("[role=radiogroup]").onchange = ({ target }) => {
    area = target.value;
    draw();
  };
  if (root.children.size === 1) [focus] = root.children.values();
  draw().then(() => chart.on("plotly_treemapclick", ({ points: [{ pointNumber }] }) => {
    choose(pointNumber === 0 ? focus.parent ?? root : tiles[pointNumber].node);
    return false; // in place of Plotly's own zoom
  }));
})();
