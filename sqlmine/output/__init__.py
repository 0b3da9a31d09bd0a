"""Results as files, tables, frames and a report."""
