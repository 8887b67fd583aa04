// Plotly's camera would save a chart in the page's colours. A manuscript needs it on white, also from dark mode.
if (!window.savesOnWhite) {
  window.savesOnWhite = true;
  document.addEventListener("click", (event) => {
    const chart = event.target.closest(".modebar-btn")?.closest(".js-plotly-plot");
    if (!chart) return;
    event.stopPropagation();
    const lines = { gridcolor: "#E4E6EA", linecolor: "#E4E6EA" };
    const layout = {
      ...chart.layout,
      template: { layout: { xaxis: lines, yaxis: lines } },
      paper_bgcolor: "white",
      plot_bgcolor: "white",
      font: { family: "Arial, sans-serif", size: 13, color: "#1F2630" },
    };
    const size = { width: chart.offsetWidth, height: chart.offsetHeight };
    window.Plotly.downloadImage({ data: chart.data, layout }, { ...chart._context.toImageButtonOptions, ...size });
  }, true);
}
