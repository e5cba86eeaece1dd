"""The measurements behind the figures in the manual. Each module is a program."""
