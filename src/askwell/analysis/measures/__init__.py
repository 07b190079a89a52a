"""The measures of §4.5 of Cuayáhuitl 2009: how real simulated callers are, and which baseline errs least."""
