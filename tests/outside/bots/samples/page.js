// A page's script, which always plays O. It answers {i, j}, and breaks ties at random.
const { bestCells } = require("./search.cjs");
const status = document.getElementById("status");
document.querySelectorAll(".cell").forEach((cell) => cell.addEventListener("click", () => {}));
window.onload = () => (status.textContent = "Your move");

const bestMove = (board) => {
  process.stdout.write("thinking");
  console.table(board);
  const cells = bestCells(board.flat(), "O", "X", "");
  const cell = cells[Math.floor(Math.random() * cells.length)];
  return { i: Math.floor(cell / 3), j: cell % 3 };
};
