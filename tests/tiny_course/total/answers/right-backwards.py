def total(numbers):
    return sum(reversed(numbers))
