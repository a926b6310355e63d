title: Add up numbers
track: tiny
order: 1
driver: function
function: total
parameters: [numbers]
generated: 20
starter_fails: two numbers are added
hints: [Look at every number., Use sum.]
