"""Facts as data, and their words in English and Chinese. Nothing here reads words back."""
