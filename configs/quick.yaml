description: A first look, in about a minute.
splits: 5
training: {steps: 300}
