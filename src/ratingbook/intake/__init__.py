"""The import pipeline: reports and the present record go in, and a proposed change or questions come out."""
