"""The capacity planner: when do jobs start if they share a fixed capacity?"""
