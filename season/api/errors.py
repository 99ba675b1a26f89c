"""The kinds of refusal, apart from `values` so that catching one imports nothing else."""

from domain.errors import *
