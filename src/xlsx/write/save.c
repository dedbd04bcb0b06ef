/* A new workbook is saved as an opened one is: its cells are spliced into a file, the skeleton. */
#include "xlsx/write/save.h"

#include "xlsx/appearance/skeleton.h"
#include "xlsx/parts/chart_cache.h"
#include "xlsx/parts/metadata.h"
#include "xlsx/parts/pivots.h"
#include "xlsx/parts/stale_marks.h"
#include "xlsx/parts/styles.h"
#include "xlsx/parts/table_users.h"
#include "xlsx/parts/table_write.h"
#include "xlsx/parts/workbook_write.h"
#include "xlsx/write/column_write.h"
#include "xlsx/write/sheet_write.h"

typedef struct Saver {
    Book *book;
    const Appearance *appearance;
    const Source *source; /* the opened file, or else the skeleton */
    Source *skeleton;     /* NULL if no sheet or style is new */
    int32_t first_new;    /* the first sheet that the opened file lacks */
    PackageEdit *edit;
    StyleMap styles;
    CellMarkup format;
    SharedStrings *strings;
    GArray *jobs;     /* a SheetJob for each sheet */
    GPtrArray *added; /* the Relationships of sheets added to an opened file */
} Saver;

static SheetJob *job_of(const Saver *saver, int32_t sheet) {
    return &g_array_index(saver->jobs, SheetJob, sheet);
}

static bool is_new_workbook(const Saver *saver) {
    return saver->first_new == 0;
}

static bool survey_sheets(Saver *saver, GError **error) {
    for (int32_t sheet = 0; sheet < book_sheet_count(saver->book); sheet++) {
        SheetJob *job = job_of(saver, sheet);
        *job = (SheetJob){.sheet = sheet, .format = &saver->format, .styles = &saver->styles};
        if (sheet >= saver->first_new) {
            const int32_t stand_ins = is_new_workbook(saver) ? 0 : 1;
            job->xml = source_sheet(saver->skeleton, sheet - saver->first_new + stand_ins);
            job->adopter = saver->source;
            if (!changes_of_new_sheet(&job->changes, saver->book, sheet, error)) {
                return false;
            }
            continue;
        }
        job->xml = source_sheet(saver->source, sheet);
        if (!changes_since_loading(&job->changes, saver->book, sheet, saver->source, error) ||
            !tables_follow_edits(job->xml, saver->edit, saver->book, error)) {
            return false;
        }
        job->tail = tables_move_sheet_tail(job->xml, saver->book, sheet);
        job->changes.any |= job->tail != NULL;
        job->columns = columns_widen(saver->source, saver->appearance, sheet, &job->old_columns);
    }
    return true;
}

static bool share_strings(Saver *saver, GError **error) {
    for (int32_t sheet = 0; sheet < book_sheet_count(saver->book); sheet++) {
        if (!shared_strings_gather(saver->strings, saver->book, sheet,
                                   &job_of(saver, sheet)->changes, error)) {
            return false;
        }
    }
    saver->format.strings = saver->strings;
    return shared_strings_write(saver->strings, saver->edit, error);
}

/* Makes room in an opened file for the new sheets and styles. */
static bool adopt_sheets(Saver *saver, GError **error) {
    if (!styles_import(saver->source, saver->edit, saver->skeleton, saver->appearance->styles,
                       saver->styles.numbers, error)) {
        return false;
    }
    for (int32_t sheet = saver->first_new; sheet < book_sheet_count(saver->book); sheet++) {
        const Relationship *relation =
            package_edit_add(saver->edit, "worksheet", "worksheets/sheet#", error);
        if (!relation) {
            return false;
        }
        g_ptr_array_add(saver->added, (void *)relation);
    }
    return true;
}

/* Brings the parts that follow the cells up to date. Excel rebuilds a missing calculation chain,
 * but calls a file damaged if its chain lists a cell without a formula. */
static bool follow_changes(Saver *saver, GError **error) {
    Changes all = {0};
    for (int32_t sheet = 0; sheet < book_sheet_count(saver->book); sheet++) {
        const Changes *changes = &job_of(saver, sheet)->changes;
        all.any |= changes->any;
        all.formula_removed |= changes->formula_removed;
        all.spill_added |= changes->spill_added;
    }
    if (all.any) {
        charts_refresh(saver->source, saver->edit, saver->book, is_new_workbook(saver));
        tables_move_pivot_sources(saver->source, saver->edit, saver->book);
        pivots_mark_stale(saver->source, saver->edit, saver->book);
        stale_marks_write(saver->source, saver->edit, saver->book);
    }
    if (all.spill_added) {
        saver->format.dynamic_mark = metadata_dynamic_mark(saver->source, saver->edit, error);
    }
    return (!all.spill_added || saver->format.dynamic_mark) &&
           (!all.formula_removed || package_edit_drop(saver->edit, "calcChain", error));
}

static const char *part_of(const Saver *saver, const SheetJob *job) {
    if (job->sheet < saver->first_new || is_new_workbook(saver)) {
        return job->xml->part->name;
    }
    return ((const Relationship *)saver->added->pdata[job->sheet - saver->first_new])->part;
}

static void put_sheets(const Saver *saver) {
    for (int32_t sheet = 0; sheet < book_sheet_count(saver->book); sheet++) {
        SheetJob *job = job_of(saver, sheet);
        if (job->changes.any) {
            package_edit_put(saver->edit, part_of(saver, job), sheet_plan(job));
        }
    }
}

static GBytes *edit_package(Saver *saver, GError **error) {
    g_autoptr(PackageEdit) edit = package_edit_new(saver->source);
    saver->edit = edit;
    const Package *package = saver->source->package;
    const guint shortages = package->shortages;
    if (!survey_sheets(saver, error) ||
        (saver->skeleton &&
         !(is_new_workbook(saver) ? share_strings(saver, error) : adopt_sheets(saver, error))) ||
        !follow_changes(saver, error) ||
        !workbook_write(saver->source, edit, saver->book, saver->added, error) ||
        !package_check_shortages(package, shortages, error)) {
        return NULL;
    }
    put_sheets(saver);
    return package_edit_write(edit, error);
}

static void job_clear(void *job) {
    changes_clear(&((SheetJob *)job)->changes);
    g_clear_pointer(&((SheetJob *)job)->cuts, g_array_unref);
    g_free(((SheetJob *)job)->tail);
    g_free(((SheetJob *)job)->columns);
}

GBytes *save_workbook(const Source *opened, const Appearance *appearance, GError **error) {
    g_autoptr(GArray) styles = g_array_new(false, false, sizeof(int32_t));
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    g_autoptr(GArray) jobs = g_array_new(false, true, sizeof(SheetJob));
    g_array_set_clear_func(jobs, job_clear);
    Saver saver = {.book = appearance->book,
                   .appearance = appearance,
                   .first_new = opened ? (int32_t)opened->sheets->len : 0,
                   .styles = {appearance->first_style, styles},
                   .format.book = appearance->book,
                   .jobs = g_array_set_size(jobs, (guint)book_sheet_count(appearance->book)),
                   .added = added};
    if (!opened || appearance->styles->len ||
        saver.first_new < book_sheet_count(appearance->book)) {
        saver.skeleton = skeleton_build(appearance, saver.first_new, styles, error);
        if (!saver.skeleton) {
            return NULL;
        }
    }
    saver.source = opened ? opened : saver.skeleton;
    saver.strings = shared_strings_new();
    GBytes *bytes = edit_package(&saver, error);
    shared_strings_free(saver.strings);
    source_free(saver.skeleton);
    return bytes;
}
