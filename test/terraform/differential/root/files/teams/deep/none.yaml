members: []
