from .tables import print_summary as print_summary
from .text import (
    print_location as print_location,
    print_odds as print_odds,
    print_table as print_table,
    say as say,
    show as show,
)
