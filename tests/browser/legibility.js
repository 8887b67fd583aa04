() => {
  const faults = [];
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && element.getBoundingClientRect().width > 1;

  for (const chart of document.querySelectorAll(".js-plotly-plot")) {
    const frame = chart.getBoundingClientRect();
    // The upright boxes of slanted labels overlap where the labels do not.
    const texts = [...chart.querySelectorAll('svg.main-svg text:not([transform*="rotate(-30"])')].filter((each) => each.textContent.trim() && isShown(each));
    const boxes = texts.map((each) => each.getBoundingClientRect());
    boxes.forEach((box, at) => {
      if (box.left < frame.left - 2 || box.right > frame.right + 2 || box.top < frame.top - 3 || box.bottom > frame.bottom + 3)
        faults.push(`cut off: ${texts[at].textContent}`);
      boxes.slice(0, at).forEach((other, before) => {
        const across = Math.min(box.right, other.right) - Math.max(box.left, other.left);
        const down = Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top);
        if (across > 1 && down > 4) faults.push(`overprints: ${texts[at].textContent} / ${texts[before].textContent}`);
      });
    });
  }

  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const paint = (colour, opacity = 1) => {
    Object.assign(canvas, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((each) => each / 255)
      .map((each) => (each <= 0.04045 ? each / 12.92 : ((each + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const walker = document.createTreeWalker(document.querySelector('[data-testid="stApp"]'), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const element = walker.currentNode.parentElement, words = walker.currentNode.textContent.trim();
    if (!/[\p{L}\p{N}]/u.test(words) || !isShown(element) || element.closest(":disabled, [disabled], [data-testid=stIconMaterial]")) continue;
    const ancestors = [];
    for (let each = element; each; each = each.parentElement) ancestors.unshift(each);
    let behind = paint("white");
    // A slider's number belongs to its thumb, but stands above it.
    const isBehind = (each) => !each.matches("[data-testid=stSlider] *");
    for (const each of ancestors.filter(isBehind)) behind = paint(getComputedStyle(each).backgroundColor);
    const label = element.closest(".annotation")?.querySelector("rect.bg");
    if (label) behind = paint(label.style.fill, Number(label.style.fillOpacity));
    const style = getComputedStyle(element), isChart = element instanceof SVGElement;
    const opacity = ancestors.reduce((product, each) => product * getComputedStyle(each).opacity, isChart ? style.fillOpacity : 1);
    const ink = paint(isChart ? style.fill : style.color, opacity);
    const contrast = Math.max(ink, behind) / Math.min(ink, behind);
    if (contrast < 4.5) faults.push(`contrast ${contrast.toFixed(2)}: ${words.slice(0, 40)}`);
  }
  return [...new Set(faults)];
}
