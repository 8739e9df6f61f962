/* The lists of `ridge list`. */
#include <string.h>

#include "base/text.h"
#include "report/csv.h"
#include "report/grid.h"
#include "report/report.h"

static const char *member(json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void write_csv(struct page *page, json_t *rows, const char *const keys[], size_t count)
{
    for (size_t k = 0; k < count; k++)
        fprintf(page->out, "%s%c", keys[k], k + 1 < count ? ',' : '\n');
    for (size_t i = 0; i < json_array_size(rows); i++)
        for (size_t k = 0; k < count; k++)
            csv_text(page->out, member(json_array_get(rows, i), keys[k]),
                     k + 1 < count ? ',' : '\n', &page->arena);
}

static void print_sources(struct page *page, json_t *rows, const char *first_heading,
                          const char *last_heading, const char *last_key, bool with_notes)
{
    struct grid grid = {page, 3, .text_columns = 3};
    grid_add(&grid, first_heading);
    grid_add(&grid, "Source");
    grid_add(&grid, last_heading);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        const char *source = member(row, "source"), *reason = member(row, "reason");
        if (reason && with_notes)
            source = arena_printf(&page->arena, "%s %s", source, page_note(page, reason));
        grid_add(&grid, member(row, "name"));
        grid_add(&grid, source);
        grid_add(&grid, member(row, last_key));
    }
    grid_print(&grid);
}

bool report_events(FILE *out, enum format format, json_t *events)
{
    static const char *const keys[] = {"name", "source", "unit", "description", "reason"};
    if (format == FORMAT_JSON)
        return report_json(out, json_pack("{s:O}", "events", events));
    struct page page = {.out = out};
    if (format == FORMAT_CSV) {
        write_csv(&page, events, keys, COUNT_OF(keys));
    } else {
        print_sources(&page, events, "Event", "Description", "description", true);
        page_print_notes(&page);
    }
    return page_close(&page);
}

static size_t count_with_source(json_t *rows, enum origin origin)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        count += strcmp(member(json_array_get(rows, i), "source"), origin_name(origin)) == 0;
    return count;
}

static size_t count_available(json_t *rows)
{
    return json_array_size(rows) - count_with_source(rows, ORIGIN_UNAVAILABLE);
}

/* Such as "7 exact, 1 estimated". */
static const char *event_sources(json_t *group, struct arena *arena)
{
    const char *text = "";
    for (enum origin origin = 0; origin <= ORIGIN_UNAVAILABLE; origin++) {
        size_t count = count_with_source(json_object_get(group, "events"), origin);
        if (count)
            text = arena_printf(arena, "%s%s%zu %s", text, *text ? ", " : "", count,
                                origin_name(origin));
    }
    return text;
}

static void write_groups_csv(struct page *page, json_t *groups)
{
    fputs("name,metrics,metrics_available,event_sources,description\n", page->out);
    for (size_t i = 0; i < json_array_size(groups); i++) {
        json_t *group = json_array_get(groups, i), *metrics = json_object_get(group, "metrics");
        csv_text(page->out, member(group, "name"), ',', &page->arena);
        fprintf(page->out, "%zu,%zu,", json_array_size(metrics), count_available(metrics));
        csv_text(page->out, event_sources(group, &page->arena), ',', &page->arena);
        csv_text(page->out, member(group, "description"), '\n', &page->arena);
    }
}

static void print_groups(struct page *page, json_t *groups)
{
    static const char *const headings[] = {"Group", "Metrics here", "Events here", "Description"};
    struct grid grid = {page, COUNT_OF(headings), .text_columns = COUNT_OF(headings)};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        grid_add(&grid, headings[i]);
    for (size_t i = 0; i < json_array_size(groups); i++) {
        json_t *group = json_array_get(groups, i), *metrics = json_object_get(group, "metrics");
        grid_add(&grid, member(group, "name"));
        grid_add(&grid, arena_printf(&page->arena, "%zu of %zu", count_available(metrics),
                                     json_array_size(metrics)));
        grid_add(&grid, event_sources(group, &page->arena));
        grid_add(&grid, member(group, "description"));
    }
    grid_print(&grid);
    fputs("`ridge list groups NAME` explains a group, and why any of it is unavailable.\n",
          page->out);
}

static void print_group_help(struct page *page, json_t *group)
{
    struct arena *arena = &page->arena;
    fprintf(page->out, "%s: %s\n", text_printable(arena, member(group, "name")),
            text_printable(arena, member(group, "description")));
    if (member(group, "file"))
        fprintf(page->out, "From %s\n", text_printable(arena, member(group, "file")));
    fputc('\n', page->out);
    for (const char *help = member(group, "help"); *help;) {
        int length = (int)strcspn(help, "\n");
        fprintf(page->out, "%s\n",
                text_printable(arena, arena_printf(arena, "%.*s", length, help)));
        help += length + (help[length] == '\n');
    }
    fputc('\n', page->out);
    print_sources(page, json_object_get(group, "events"), "Event", "Description", "description",
                  true);
    print_sources(page, json_object_get(group, "metrics"), "Metric", "Formula", "formula", false);
}

bool report_groups(FILE *out, enum format format, json_t *groups, bool in_full)
{
    if (format == FORMAT_JSON)
        return report_json(out, json_pack("{s:O}", "groups", groups));
    struct page page = {.out = out};
    if (format == FORMAT_CSV) {
        write_groups_csv(&page, groups);
    } else if (in_full) {
        for (size_t i = 0; i < json_array_size(groups); i++)
            print_group_help(&page, json_array_get(groups, i));
        page_print_notes(&page);
    } else {
        print_groups(&page, groups);
    }
    return page_close(&page);
}
