members: [ana, cy]
