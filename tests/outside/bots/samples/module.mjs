// A module, as in React's tutorial: a flat list of X, O and null.
import search from "./search.cjs";

export default async function nextMove(squares, xIsNext /* or O is */, label = "move, please") {
  const [me, you] = xIsNext ? "XO" : "OX";
  return search.bestCells(squares, me, you, null)[0];
}
