"""What leaves the dashboard: tables, paragraphs, the HTML report, the Word file and the script."""
