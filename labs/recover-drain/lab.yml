title: Combine the hour that a drain cut in two
track: recovery
order: 150
driver: function
function: combine
parameters: [segments]
generated: 250
starter_fails: the next job writes the hour that a drain closed early
hints:
  - Two jobs write hour 21. What happens to the first file when the second has the same name?
  - Put the hour, the job and the part in the name. A dict by that name then drops repeats and keeps everything else.
  - Work out the hours from that dict, not from the list. Group its segments by hour, and within an hour by job.
  - A job is done with an hour when its highest part has a `closed_by`, and it has that part's number plus one distinct parts. The hour needs every job done, and one `"watermark"`.
