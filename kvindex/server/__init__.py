"""The service: the workbench, the API, and the store behind them."""
