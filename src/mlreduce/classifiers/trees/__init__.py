"""The kernels of C4.5, as in Weka's J48."""
