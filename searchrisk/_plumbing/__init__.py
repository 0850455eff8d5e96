"""What any program needs: files, text, names and processes."""
