"""What the browser may ask for. Each function takes the visit, and reaches an interview only through `Studio`."""
