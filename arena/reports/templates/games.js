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
    this.game = { moves: [], safe: [], block: [], line: [], why: "", ...game };
    this.mark = game.unsure ? "unsure" : "blunder";
    this.buttons = this.game.moves.map((cell, index) => {
      const style = index + 1 === game.marked ? this.mark : "XO"[index % 2];
      const button = element("button", this.cells[cell].title, style);
      button.tabIndex = -1; // the arrows reach them all
      button.addEventListener("click", () => this.show(index + 1));
      return button;
    });
    this.figure.querySelector(".moves").replaceChildren(...this.buttons);
    const more = game.marked ? " This command searches for longer:" : "This command looks for the losing move:";
    this.figure.querySelector(".why").textContent = this.game.why + (game.unsolved ? more : "");
    const command = this.figure.querySelector(".command");
    command.hidden = game.id === undefined;
    command.querySelector("button").textContent = "Copy";
    command.querySelector("pre").textContent = command.hidden ? "" : replayCommand(game.id);
    this.slider.max = this.buttons.length;
    this.show(Infinity);
  }

  show(wanted) {
    const { moves, marked, safe, block, line } = this.game;
    const ply = (this.ply = this.slider.value = Math.max(0, Math.min(wanted, moves.length)));
    const isAtMark = ply === marked || ply + 1 === marked;
    this.cells.forEach((square, cell) => {
      const played = moves.slice(0, ply).indexOf(cell) + 1;
      square.className = square.textContent = played ? "OX"[played % 2] : "";
      square.classList.toggle("latest", played > 0 && played === ply);
      square.classList.toggle(this.mark, played === marked);
      square.classList.toggle("winning", ply === moves.length && line.includes(cell));
      square.classList.toggle("safe", isAtMark && safe.includes(cell));
      square.classList.toggle("block", isAtMark && block.includes(cell));
    });
    this.buttons.forEach((button, index) => button.classList.toggle("latest", index + 1 === ply));
    this.figure.querySelector(".commentary").textContent = this.commentary(ply);
  }

  commentary(ply) {
    const { moves, opening, marked, verdict, ending } = this.game;
    let text = ply ? `${ply}. ${"OX"[ply % 2]} plays ${this.cells[moves[ply - 1]].title}` : "X moves first";
    if (ply && ply <= opening) text += " in the opening";
    if (ply === marked) text += `, ${verdict}`;
    return ply === moves.length ? `${text}. ${ending}` : `${text}.`;
  }
}

for (const figure of document.querySelectorAll(".game[data-game]")) {
  new Viewer(figure).load(JSON.parse(figure.dataset.game));
}

for (const card of document.querySelectorAll(".crosstable")) {
  const panel = card.querySelector(".pairing");
  const games = JSON.parse(card.dataset.games);
  const viewers = Array.from(panel.querySelectorAll(".game"), (figure) => new Viewer(figure));
  const nameAt = (place) => card.querySelector(`[data-place="${place}"]`).textContent;
  const fill = (parent, selector, texts) =>
    parent.querySelectorAll(selector).forEach((place, n) => (place.textContent = texts[n]));

  card.addEventListener("click", ({ target }) => {
    if (!target.dataset.pairing) return;
    const [player, opponent, ...seats] = JSON.parse(target.dataset.pairing);
    const names = [nameAt(player), nameAt(opponent)];
    card.querySelector("[aria-pressed]")?.removeAttribute("aria-pressed");
    target.setAttribute("aria-pressed", true);
    panel.querySelector("h4").textContent = names.join(" against ");
    fill(panel, ".records td", seats.flatMap((seat) => seat.slice(0, 3).map((n) => n.toLocaleString("en"))));
    seats.forEach(([, draws, losses, id], side) => {
      const { figure } = viewers[side];
      figure.hidden = id === null;
      if (figure.hidden) return;
      const result = losses ? "loss" : draws ? "draw" : "win";
      figure.querySelector("h4").textContent = `Its first ${result} as ${"XO"[side]} (game ${id})`;
      fill(figure, ".player", side ? [names[1], names[0]] : names);
      viewers[side].load(games[id]);
    });
    target.closest("table").after(panel);
    panel.hidden = false;
    viewers.find(({ figure }) => !figure.hidden).figure.focus({ preventScroll: true });
    panel.scrollIntoView({ block: "nearest" });
  });
}

// A link to a player's forfeits opens them.
function openTarget(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target?.matches("details")) target.open = true;
}

document.addEventListener("click", ({ target }) => target.hash && openTarget(target.hash));
openTarget(location.hash);
