from .replay import print_replay as print_replay
from .tables import print_summary as print_summary, print_table as print_table
from .verdicts import (
    print_location as print_location,
    print_odds as print_odds,
    print_solution as print_solution,
    print_tuning as print_tuning,
    print_verification as print_verification,
    say as say,
)
