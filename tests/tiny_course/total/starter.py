def total(numbers):
    return max(numbers, default=0)
