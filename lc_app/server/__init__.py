"""What the server does beside drawing pages: it holds each tab's work, runs jobs, and keeps data private."""
