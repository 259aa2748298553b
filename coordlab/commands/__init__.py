"""A module for each name in `cli.COMMANDS`. Its docstring is the help, and it has two functions.

The one with the command's name does the work, for Python too, and its signature gives the options.
`run(args)` calls that, prints, and may return an exit status. Any further parameters of `run` are
options that only the command line has, or has in another form.
"""
