"""Who comes in, and what they are paid. Recruitment IDs are handled here and nowhere else."""
