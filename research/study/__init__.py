"""The narrative paper's human study, as a tool: a questionnaire out, and its Tables 7 to 9 back."""
