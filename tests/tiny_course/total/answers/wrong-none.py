# Caught by: nothing adds up to zero
def total(numbers):
    return sum(numbers) or None
