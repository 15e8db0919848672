"""Reading dialogues: one file a format, all behind `convlab_msp.corpora.reading.read_dialogues`."""
