"""Providers' batch APIs. `rows.py` makes and reads one row; `service.py` is what each API must do."""
