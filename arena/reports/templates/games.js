// Step through games, and open the pairings of a crosstable.

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

class Viewer {
  constructor(figure) {
    this.figure = figure;
    this.cells = [...figure.querySelectorAll(".layer i")];
    this.slider = figure.querySelector("input");
    this.slider.addEventListener("input", () => this.show(this.slider.valueAsNumber));
    for (const button of figure.querySelectorAll("[data-step]")) {
      button.addEventListener("click", () => this.show(this.ply + Number(button.dataset.step)));
    }
    figure.addEventListener("keydown", (event) => {
      const { ply } = this;
      const wanted = { ArrowLeft: ply - 1, ArrowRight: ply + 1, Home: 0, End: Infinity }[event.key];
      if (wanted === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.show(wanted);
    });
  }

  load(game) {
    this.game = { moves: [], safe: [], line: [], why: "", ...game };
    this.buttons = this.game.moves.map((cell, index) => {
      const isBlunder = index + 1 === game.blunder;
      const button = element("button", this.cells[cell].title, isBlunder ? "blunder" : "XO"[index % 2]);
      button.tabIndex = -1; // the arrows reach them all
      button.addEventListener("click", () => this.show(index + 1));
      return button;
    });
    this.figure.querySelector(".moves").replaceChildren(...this.buttons);
    this.figure.querySelector(".why").textContent = this.game.why;
    this.slider.max = this.buttons.length;
    this.show(Infinity);
  }

  show(wanted) {
    const { moves, blunder, safe, line } = this.game;
    const ply = (this.ply = this.slider.value = Math.max(0, Math.min(wanted, moves.length)));
    this.cells.forEach((square, cell) => {
      const played = moves.slice(0, ply).indexOf(cell) + 1;
      square.className = square.textContent = played ? "OX"[played % 2] : "";
      square.classList.toggle("latest", played > 0 && played === ply);
      square.classList.toggle("blunder", played === blunder);
      square.classList.toggle("winning", ply === moves.length && line.includes(cell));
      square.classList.toggle("safe", (ply === blunder || ply + 1 === blunder) && safe.includes(cell));
    });
    this.buttons.forEach((button, index) => button.classList.toggle("latest", index + 1 === ply));
    this.figure.querySelector(".commentary").textContent = this.commentary(ply);
  }

  commentary(ply) {
    const { moves, opening, blunder, verdict, ending } = this.game;
    let text = ply ? `${ply}. ${"OX"[ply % 2]} plays ${this.cells[moves[ply - 1]].title}` : "X moves first";
    if (ply && ply <= opening) text += " in the opening";
    if (ply === blunder) text += `, ${verdict}`;
    return ply === moves.length ? `${text}. ${ending}` : `${text}.`;
  }
}

for (const figure of document.querySelectorAll(".game[data-game]")) {
  new Viewer(figure).load(JSON.parse(figure.dataset.game));
}

for (const card of document.querySelectorAll(".crosstable")) {
  const panel = card.querySelector(".pairing");
  const viewer = new Viewer(panel.querySelector(".game"));
  const names = [...card.querySelectorAll(".heat .player")].map((name) => name.textContent);
  const fill = (selector, texts) =>
    panel.querySelectorAll(selector).forEach((place, n) => (place.textContent = texts[n]));

  card.querySelector(".heat").addEventListener("click", ({ target }) => {
    if (!target.dataset.pairing) return;
    const { records, game } = JSON.parse(target.dataset.pairing);
    const cell = target.parentElement;
    const players = [names[cell.parentElement.rowIndex - 1], names[cell.cellIndex - 1]];
    card.querySelector("[aria-pressed]")?.removeAttribute("aria-pressed");
    target.setAttribute("aria-pressed", true);
    fill("h4", [players.join(" against "), game.title]);
    fill("td", records.flat().map((count) => count.toLocaleString("en")));
    fill(".player", game.isX ? players : [players[1], players[0]]);
    viewer.load(game);
    panel.hidden = false;
    viewer.figure.focus({ preventScroll: true });
    panel.scrollIntoView({ block: "nearest" });
  });
}
