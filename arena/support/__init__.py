"""What any program needs: files, the terminal, threads and the system. It knows no game."""
