"""The one exception for what a user can mend."""


class UserError(Exception):
    """Its message names the file, row, column or setting at fault, and is shown as it is."""
