# Mutants of our solutions that are still right answers, each with the reason. Model-labelled.
