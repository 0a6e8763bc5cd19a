"""Every way for users' code to go wrong: a statement, the reason, and a part of the detail."""

TIMEOUT, SPEED_UP = 120, 400  # in a hurry, a hang is noticed after 0.3 s of CPU time
HELPERS = """
import ctypes, os, random, sys, time

def spin():
    while True:
        pass

def hoard(kept=[]):
    while True:
        kept.append(b"x" * 2**24)
        time.sleep(0.002)

def flood():
    while True:
        print("x" * 5000)
"""
FAULTS = {
    "raise": ("1 / 0", "error", "ZeroDivisionError: division by zero (bot.py, line"),
    "interrupt": ("raise KeyboardInterrupt", "error", "KeyboardInterrupt"),
    "sys.exit": ("sys.exit(3)", "error", "SystemExit: 3"),
    "input": ("input()", "error", "no keyboard"),
    "os._exit": ("os._exit(0)", "crash", "exited with status 0"),
    "segfault": ("ctypes.string_at(0)", "crash", "SIGSEGV"),
    "hang": ("spin()", "timeout", "gave no answer in 120 s"),
    "hang in C": ("sum(range(10**15))", "timeout", "gave no answer in 120 s"),
    "memory": ("hoard()", "crash", "used over 0.25 GB"),
    "flood": ("flood()", "error", "printed over 8 MB"),
}
STUCK = """
import pathlib

@strategy
def stuck(pos):
    if pathlib.Path("hang").exists():
        pathlib.Path("thinking").touch()
        sum(range(10**15))
    return pos.moves
"""
