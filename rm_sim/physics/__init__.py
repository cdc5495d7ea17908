"""The field and the chassis in MuJoCo."""
