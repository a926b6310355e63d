# Caught by: part 10 comes after part 9
def combine(segments):
    files = {name(segment): segment for segment in segments}
    hours = []
    for hour in sorted({each["hour"] for each in files.values()}):
        parts = [each for each in files.values() if each["hour"] == hour]
        cents = sum(each["cents"] for each in parts)
        hours.append({"hour": hour, "cents": cents, "complete": complete(parts)})
    return {"files": {key: each["cents"] for key, each in files.items()}, "hours": hours}


def name(segment):
    return f"{segment['hour']}/{segment['job']}/{segment['part']}"


def complete(parts):
    ended = any(each["closed_by"] == "watermark" for each in parts)
    return ended and all(done(job, parts) for job in {each["job"] for each in parts})


def done(job, parts):
    own = [each for each in parts if each["job"] == job]
    last = max(own, key=name)
    return last["closed_by"] is not None and len(own) == last["part"] + 1
