// As in freeCodeCamp's article: an empty cell holds its index. Nothing is exported.
var huPlayer = "O", aiPlayer = "X", calls = 0;
const LINES = ["012", "345", "678", "036", "147", "258", "048", "246"];

function winning(board, player) {
  return LINES.some((line) => [...line].every((cell) => board[cell] == player));
}

function minimax(newBoard, player) {
  calls++;
  const spots = newBoard.filter((spot) => spot != "O" && spot != "X");
  if (winning(newBoard, huPlayer)) return { score: -10 };
  if (winning(newBoard, aiPlayer)) return { score: 10 };
  if (spots.length === 0) return { score: 0 };
  if (spots.length === 9) return { index: 0, score: 0 };
  let best;
  for (const index of spots) {
    newBoard[index] = player;
    const { score } = minimax(newBoard, player == aiPlayer ? huPlayer : aiPlayer);
    newBoard[index] = index;
    if (!best || (player == aiPlayer ? score > best.score : score < best.score)) {
      best = { index, score };
    }
    if (score == (player == aiPlayer ? 10 : -10)) break;
  }
  return best;
}

console.log("index: " + minimax(["O", 1, "X", "X", 4, "X", 6, "O", "O"], aiPlayer).index);
