"""What is written for people: report.html and standings.csv."""
