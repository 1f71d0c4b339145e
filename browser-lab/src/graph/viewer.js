// Fit, zoom, drag and highlighted routes, for the graphs on the pages of simulate, coverage and diff.

// Below this scale a label cannot be read, so a larger graph opens at a part of it.
const READABLE = 0.7;
const STEP = 1.3;

/** @param {Element} columns Holds a graph, and the buttons that show routes on it. */
function enliven(columns) {
  const pane = /** @type {HTMLElement} */ (columns.querySelector(".graph"));
  const svg = /** @type {SVGSVGElement} */ (pane.querySelector("svg"));
  const { width, height } = svg.viewBox.baseVal;
  const parts = [...svg.querySelectorAll("g")];
  const routes = [...columns.querySelectorAll("button")].filter((button) => button.dataset.route);
  let scale = 1;

  const fitting = () =>
    Math.min(1, (pane.offsetWidth - 2) / width, (pane.offsetHeight - 2) / height);

  /** Zooms, with the graph's point (x, y) at the middle of the pane. */
  function show(/** @type {number} */ to, /** @type {number} */ x, /** @type {number} */ y) {
    scale = Math.max(fitting() / 2, Math.min(to, 3));
    svg.style.width = `${width * scale}px`;
    svg.style.height = `${height * scale}px`;
    pane.scrollTo(x * scale - pane.clientWidth / 2, y * scale - pane.clientHeight / 2);
  }

  function zoom(/** @type {number} */ factor) {
    const [outer, inner] = [pane.getBoundingClientRect(), svg.getBoundingClientRect()];
    const x = (outer.left + pane.clientWidth / 2 - inner.left) / scale;
    const y = (outer.top + pane.clientHeight / 2 - inner.top) / scale;
    show(scale * factor, x, y);
  }

  function showPart(/** @type {string | undefined} */ number) {
    const box = parts.find((part) => part.dataset.part === (number || "0"))?.getBBox();
    const to = fitting() >= READABLE ? fitting() : 0.85;
    if (box) show(to, box.x + box.width / 2, box.y + box.height / 2);
  }

  function highlight(/** @type {HTMLButtonElement | undefined} */ chosen) {
    const route = new Set(chosen?.dataset.route?.split(" "));
    for (const button of routes) button.ariaPressed = String(button === chosen);
    for (const part of parts) part.classList.toggle("on", route.has(part.dataset.part ?? ""));
    svg.classList.toggle("routed", route.size > 0);
    if (chosen) showPart(chosen.dataset.focus);
  }

  columns.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    if (target.dataset.zoom === "fit") show(fitting(), width / 2, height / 2);
    else if (target.dataset.zoom) zoom(target.dataset.zoom === "in" ? STEP : 1 / STEP);
    else {
      highlight(target.ariaPressed === "true" ? undefined : target);
      pane.scrollIntoView({ block: "nearest" });
    }
  });
  pane.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(STEP ** (-event.deltaY / 100));
  });
  svg.addEventListener("pointermove", (event) => {
    if (event.buttons === 1 && event.pointerType === "mouse") {
      pane.scrollBy(-event.movementX, -event.movementY);
    }
  });

  showPart(undefined);
  highlight(routes.find((button) => button.closest(".finding")));
}

for (const columns of document.querySelectorAll(".columns")) enliven(columns);
