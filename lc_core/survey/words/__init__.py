"""What a piece of text means, which every stage asks: a number, a date, a step on a scale, no answer."""
