executable('measure', 'measure.c')
