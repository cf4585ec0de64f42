// In a bundle that parses no Python, this takes the place of @lezer/python.

export const parser = "the parser of Python was left out";
