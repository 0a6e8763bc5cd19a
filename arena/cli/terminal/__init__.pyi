from .tables import print_summary as print_summary, print_table as print_table
from .text import (
    print_location as print_location,
    print_odds as print_odds,
    say as say,
    show as show,
)
