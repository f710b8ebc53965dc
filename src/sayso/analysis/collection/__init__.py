"""The texts that insights are drawn from, with their dates, segments, ratings and tones."""
