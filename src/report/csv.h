#ifndef RIDGE_REPORT_CSV_H
#define RIDGE_REPORT_CSV_H

#include <stdio.h>

#include "base/arena.h"

/* Writes a field that a spreadsheet takes for text, or nothing for NULL, and then end. */
void csv_text(FILE *out, const char *text, char end, struct arena *arena);

#endif
