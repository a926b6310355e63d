name: strategies
profile: strategies
