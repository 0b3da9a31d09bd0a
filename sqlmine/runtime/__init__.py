"""What any program needs: threads, progress, temporary folders, and the text of messages."""
