/* The changes to a package that one save makes. Parts that it doesn't touch are copied. */
#ifndef CELLSOLVE_XLSX_PARTS_PACKAGE_EDIT_H
#define CELLSOLVE_XLSX_PARTS_PACKAGE_EDIT_H

#include "xlsx/read/source.h"
#include "xlsx/xml/xml_tree.h"
#include "xlsx/zip/pack.h"

typedef struct PackageEdit PackageEdit;

PackageEdit *package_edit_new(const Source *source);
void package_edit_free(PackageEdit *edit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PackageEdit, package_edit_free)

/* The part's tree, which the revision owns and saves if it has been edited. */
XmlTree *package_edit_xml(PackageEdit *edit, const char *part, GError **error);
/* Gives the part new content, which is written with the package. Its name is left out. */
void package_edit_put(PackageEdit *edit, const char *part, ArchivePart content);
/* Takes over the text. */
void package_edit_put_text(PackageEdit *edit, const char *part, GString *xml);

/* Adds a part of a kind such as "worksheet" to the workbook, under a free name made from `stem`,
 * in which a closing "#" asks for a number. Give it its content next. The revision owns the result.
 */
const Relationship *package_edit_add(PackageEdit *edit, const char *kind, const char *stem,
                                     GError **error);
/* Removes the workbook's part of this kind, if it has one whose root is so named. */
bool package_edit_drop(PackageEdit *edit, const char *kind, GError **error);

/* The namespace of attributes that name a relation; the caller frees it. */
char *package_edit_relations_namespace(const PackageEdit *edit);

GBytes *package_edit_write(const PackageEdit *edit, GError **error);

#endif
