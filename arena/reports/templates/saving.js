// Save a chart as an SVG file, which stands alone on white paper.

const DRAWN = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "paint-order",
  "opacity", "font-family", "font-size", "font-weight", "text-anchor", "dominant-baseline"];

function svgElement(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// A file has no style sheet, so each shape carries its own style.
function styledCopy(drawing) {
  const copy = drawing.cloneNode(true);
  const originals = drawing.querySelectorAll("*");
  copy.removeAttribute("style");
  copy.querySelectorAll("*").forEach((shape, n) => {
    const style = getComputedStyle(originals[n]);
    if (style.display === "none") shape.setAttribute("display", "none");
    for (const name of DRAWN) shape.setAttribute(name, style.getPropertyValue(name));
  });
  return copy;
}

// Not every program that reads SVG knows rgba().
function fillOf(colour) {
  const [red, green, blue, opacity = 1] = colour.match(/[\d.]+/g);
  return { fill: `rgb(${red}, ${green}, ${blue})`, "fill-opacity": opacity };
}

// Each line of a text, as the browser has wrapped it.
function linesOf(node) {
  const range = new Range();
  const lines = [];
  for (const { 0: letter, index } of node.data.matchAll(/./gsu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.length);
    const box = range.getBoundingClientRect();
    if (lines.length && (!letter.trim() || lines.at(-1).box.top > box.top - 4)) lines.at(-1).text += letter;
    else if (letter.trim()) lines.push({ text: letter, box });
  }
  return lines;
}

// A card is partly HTML, so it is redrawn from where the browser has put each part.
function asSvg(card) {
  const frame = card.getBoundingClientRect();
  const place = ({ x, y, width, height }) => ({ x: x - frame.x, y: y - frame.y, width, height });
  const svg = svgElement("svg", { role: "img" });
  let [right, bottom] = [frame.width, 0];

  const draw = (node) => {
    const style = getComputedStyle(node);
    if (node.matches(".unsaved") || style.display === "none") return;
    const box = place(node.getBoundingClientRect());
    if (node !== card) [right, bottom] = [Math.max(right, box.x + box.width), Math.max(bottom, box.y + box.height)];
    if (node instanceof SVGElement) {
      svg.appendChild(svgElement("svg", { ...box, overflow: "visible" })).append(...styledCopy(node).children);
      return;
    }
    if (style.backgroundColor !== "rgba(0, 0, 0, 0)") {
      svg.append(svgElement("rect", { ...box, ...fillOf(style.backgroundColor) }));
    }
    const font = Object.fromEntries(DRAWN.filter((name) => name.startsWith("font")).map((name) => [name, style[name]]));
    for (const child of node.childNodes) {
      if (child instanceof Element) draw(child);
      else for (const line of linesOf(child)) {
        const { x, y, height } = place(line.box);
        const text = svgElement("text", { x, y: y + height / 2, "dominant-baseline": "central", fill: style.color, ...font });
        svg.appendChild(text).textContent = line.text;
      }
    }
  };
  draw(card);
  const [width, height] = [Math.ceil(right), Math.ceil(bottom) + 14];
  for (const whole of [svg, svg.firstChild]) {
    whole.setAttribute("width", width);
    whole.setAttribute("height", height);
  }
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.prepend(Object.assign(svgElement("title", {}), { textContent: card.querySelector("h3").textContent }));
  return new XMLSerializer().serializeToString(svg);
}

// While it is drawn, the page has its light colours, and the card says what it is a chart of.
function forPaper(card) {
  const caption = element("p", card.closest("[data-caption]").dataset.caption, "aside");
  card.querySelector("h3").after(caption);
  document.documentElement.classList.add("paper");
  try {
    return asSvg(card);
  } finally {
    document.documentElement.classList.remove("paper");
    caption.remove();
  }
}

for (const button of document.querySelectorAll(".save")) {
  button.addEventListener("click", () => {
    const card = button.closest(".card");
    const name = `${card.querySelector("h3").textContent} ${card.closest("section").id}`;
    const link = document.createElement("a");
    link.href = `data:image/svg+xml,${encodeURIComponent(forPaper(card))}`;
    link.download = `${name.trim().toLowerCase().replaceAll(" ", "-")}.svg`;
    link.click();
  });
}
