"""An outside program that takes the middle cell if it can.

Play it as program("python3 strategies/example_program.py"). For each move, it reads a line such as
`3x3 X...O...X`, and writes the cells that it would accept.
"""

import sys

if __name__ == "__main__":
    for line in sys.stdin:
        board, cells = line.split()
        empty = [cell for cell, mark in enumerate(cells) if mark == "."]
        middle = len(cells) // 2
        print(*([middle] if middle in empty else empty), flush=True)
