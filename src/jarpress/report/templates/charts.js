"use strict";

/** Plotly reads tags and entities in every label, so each name has to pass through this. */
function plainLabel(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Draws or redraws a chart in the page's font and colours. */
function drawChart(container, traces, layout) {
  const { color, fontFamily } = getComputedStyle(document.body);
  const look = { font: { color, family: fontFamily }, paper_bgcolor: "transparent", plot_bgcolor: "transparent" };
  return Plotly.react(container, traces, { ...look, ...layout }, { displayModeBar: false, responsive: true });
}
