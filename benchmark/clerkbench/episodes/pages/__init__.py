"""Drawing papers as page images. It needs the `scan` extra; running on pages that are already drawn does not."""
