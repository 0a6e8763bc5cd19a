// Step through each game. The slider holds the ply on show, and so brings the arrow keys with it.
for (const game of document.querySelectorAll(".game:has(input)")) {
  const slider = game.querySelector("input");
  const moves = [...game.querySelectorAll(".moves button")];
  const blunder = Number(game.dataset.blunder);

  const show = (wanted) => {
    const ply = Math.max(0, Math.min(wanted, moves.length));
    slider.value = ply;
    for (const cell of game.querySelectorAll("[data-ply]")) {
      cell.classList.toggle("later", Number(cell.dataset.ply) > ply);
      cell.classList.toggle("latest", Number(cell.dataset.ply) === ply);
    }
    moves.forEach((move, index) => move.classList.toggle("latest", index + 1 === ply));
    game.classList.toggle("ended", ply === moves.length);
    game.classList.toggle("deciding", ply === blunder || ply === blunder - 1);
    game.querySelector(".commentary").textContent = ply ? moves[ply - 1].title : "X moves first.";
  };

  slider.addEventListener("input", () => show(slider.valueAsNumber));
  moves.forEach((move, index) => move.addEventListener("click", () => show(index + 1)));
  for (const button of game.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => show(slider.valueAsNumber + Number(button.dataset.step)));
  }
  show(moves.length);
}
