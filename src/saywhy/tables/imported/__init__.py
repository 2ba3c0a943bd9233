"""Attributions made elsewhere, turned into Evidence that holds no more than they do.

`importer` wires the steps:

    forms       each form is read into one Handover      arrays, shap_objects, lime_objects,
                                                         exports, long_form, totals
    groups      encoded columns are summed
    alignment   rows and predictions are matched to it   predictions
    tasks       the class and the scale are settled      outcomes, classes, fits
    columns     each factor's value, if it is known      cells
"""
