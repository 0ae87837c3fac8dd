"""The LangGraph graph that runs one turn."""
