#include "groups/functions.h"

#include <math.h>
#include <stdlib.h>

static int compare(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double ranked(double values[], size_t count, size_t rank)
{
    qsort(values, count, sizeof *values, compare);
    return values[rank];
}

static double least(double values[], size_t count)
{
    return ranked(values, count, 0);
}

static double greatest(double values[], size_t count)
{
    return ranked(values, count, count - 1);
}

static double lower_median(double values[], size_t count)
{
    return ranked(values, count, (count - 1) / 2);
}

static double sum(double values[], size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += values[i];
    return total;
}

static double mean(double values[], size_t count)
{
    return sum(values, count) / (double)count;
}

static double population_variance(double values[], size_t count)
{
    double center = mean(values, count);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - center) * (values[i] - center);
    return squares / (double)count;
}

const struct formula_function formula_functions[] = {
    {"abs", .of_one = fabs},
    {"floor", .of_one = floor},
    {"ceil", .of_one = ceil},
    {"sqrt", .of_one = sqrt},
    {"cbrt", .of_one = cbrt},
    {"exp", .of_one = exp},
    {"log", .of_one = log},
    {"sin", .of_one = sin},
    {"cos", .of_one = cos},
    {"tan", .of_one = tan},
    {"asin", .of_one = asin},
    {"acos", .of_one = acos},
    {"atan", .of_one = atan},
    {"arcsin", .of_one = asin},
    {"arccos", .of_one = acos},
    {"arctan", .of_one = atan},
    {"min", .of_many = least},
    {"max", .of_many = greatest},
    {"sum", .of_many = sum},
    {"avg", .of_many = mean},
    {"mean", .of_many = mean},
    {"median", .of_many = lower_median},
    {"var", .of_many = population_variance},
    {.name = NULL},
};
