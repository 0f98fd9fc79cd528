"""The parts of a report. Each module has one function that turns a study into a section."""
