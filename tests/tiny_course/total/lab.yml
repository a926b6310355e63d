title: Add up numbers
track: tiny
order: 1
driver: function
function: total
parameters: [numbers]
generated: 20
starter_fails: two numbers are added
hints: [Look at every number., Use sum.]
ideas:
  - name: Every number counts
    assumption: One of the numbers stands for all.
  - name: A list may be empty
    assumption: There is always a first number.
    cases: [nothing adds up to zero]
stretch: Add up a list of lists.
