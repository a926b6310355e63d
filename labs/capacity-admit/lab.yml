title: Hold work back so that every deadline is met
track: recovery
order: 110
driver: function
function: admit
parameters: [jobs, owned, borrowed, until]
generated: 250
starter_fails: priority does not interrupt a running job
hints:
  - The urgent job is late because another one started just before it. You cannot stop that one, but you can keep it from starting.
  - No single order, by priority or by deadline, is always right. There are at most four jobs, so search.
  - A job can only be in time if it is released between its own `release_at` and `deadline - duration`. `itertools.product` gives every combination.
  - "For each combination, make copies with `{**job, 'release_at': time}`, and return the first list for which `simulate` gives starts that are all in time. If there is none, return `None`."
