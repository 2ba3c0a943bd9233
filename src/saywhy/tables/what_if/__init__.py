"""The smallest allowed change that turns a prediction."""
