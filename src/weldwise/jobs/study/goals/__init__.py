"""What a weld should achieve: specs and aims, on results or on quantities derived from the settings."""
