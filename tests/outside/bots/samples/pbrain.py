"""A Gomocup engine that plays the first free cell, with the habit or fault that its argument names.

It has a fault only in a game in which the opponent has marked the last cell.
"""

import os
import select
import sys
import time

HABIT = sys.argv[1] if len(sys.argv) > 1 else ""
ENDING = {"crlf": "\r\n", "cr": "\r"}.get(HABIT, "\n")
KNOWN_INFO = "timeout_turn", "timeout_match", "rule"
marks, size = {}, None  # marks: by (x, y), 1 for its own and 2 for the opponent's


def say(*lines):
    os.write(1, "".join(line + ENDING for line in lines).encode("cp1252"))


def hear():
    line = b""
    while not line.endswith(b"\n"):
        if not (byte := os.read(0, 1)):
            while HABIT == "spins":
                pass
            sys.exit()
        line += byte
    if HABIT == "logs":
        with open("heard.log", "ab") as log:  # noqa: PTH123
            log.write(line)
    if b"\r" in line:
        time.sleep(60)
    return line.decode().strip()


def point(text):
    return tuple(map(int, text.split(",")))


def commit_fault():
    taken = "{},{}".format(*next(iter(marks)))
    answers = {"error": "ERROR out of ideas", "taken": taken, "outside": "99,0", "junk": "I resign"}
    if HABIT in answers:
        say(answers[HABIT])
    elif HABIT == "crashes":
        say("MESSAGE this is the end")
        sys.exit("no table")
    elif HABIT in ("hangs", "floods"):
        say("MESSAGE still thinking")
        while True:
            say("DEBUG more") if HABIT == "floods" else time.sleep(60)
    elif HABIT == "endless":
        os.write(1, b"x" * 200_000)
    else:
        return False
    return True


def move():
    if marks.get((size[0] - 1, size[1] - 1)) == 2 and commit_fault():
        return
    if HABIT == "chatters":
        say("MESSAGE best 1,1 é", "", "DEBUG 2,2", "UNKNOWN yxinfo", "a banner")
    if HABIT == "dawdles" and len(marks) in (2, 3):
        time.sleep(1)
    cell = next((x, y) for y in range(size[1]) for x in range(size[0]) if (x, y) not in marks)
    if HABIT == "suggests":
        say("SUGGEST {},{}".format(*cell))
        cell = point(hear().removeprefix("PLAY "))
    marks[cell] = 1
    say("{},{}".format(*cell))
    if HABIT in ("drops", "garbles") and select.select([0], [], [], 0.004)[0]:
        lost = hear()
        if HABIT == "garbles":
            say(f"ERROR Unknown command: {lost.split()[-1]}")


def set_up():
    """It must be in the order played, and must be the only set-up of this process."""
    assert not marks
    owners = []
    while (line := hear()) != "DONE":
        x, y, owner = point(line)
        marks[x, y] = owner
        owners.append(owner)
    assert owners[::-1] == [2 - n % 2 for n in range(len(owners))]


if HABIT == "chatters":
    say("MESSAGE starting", "My engine, version 1")
while (line := hear()) != "END":
    command, _, rest = line.partition(" ")
    if command == "START" and HABIT == "small":
        say("ERROR only 15x15")
    elif command == "START" or (command == "RECTSTART" and HABIT != "square"):
        size = point(rest if "," in rest else f"{rest},{rest}")
        say("OK - ready")
    elif command == "INFO":
        if HABIT == "fussy" and rest.split()[0] not in KNOWN_INFO:
            say(f"ERROR no such key: {rest}")
    elif command in ("BEGIN", "BOARD", "TURN"):
        if command == "BOARD":
            set_up()
        if command == "TURN":
            assert point(rest) not in marks
            marks[point(rest)] = 2
        move()
    else:
        say(f"UNKNOWN {command}")
