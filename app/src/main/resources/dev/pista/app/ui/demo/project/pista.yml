format-version: 1
schemas: [public]
