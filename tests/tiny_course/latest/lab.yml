title: Keep rows up to a bound
track: tiny
order: 2
driver: dbt
inputs:
  events: {id: integer}
outputs:
  model:
    columns: {id: integer}
generated: 40
starter_fails: the bound is included
hints: [Compare with the var.]
