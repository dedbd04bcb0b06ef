ACLOCAL_AMFLAGS = -I .autotools

include src/sources.am
include tests/sources.am

AM_CPPFLAGS = -I$(srcdir)/src -D_GNU_SOURCE $(DEPENDENCY_CFLAGS)
# Fused multiply-adds would make results depend on the processor.
common_flags = -std=c11 -pthread -ffp-contract=off -fno-math-errno \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(WERROR)
AM_CFLAGS = $(common_flags) -Wconversion -fvisibility=hidden
AM_LDFLAGS = -Wl,--as-needed

# The code is compiled once. The program has it linked in, so it runs from anywhere.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES = $(core_sources)
libcore_la_LIBADD = $(DEPENDENCY_LIBS)

lib_LTLIBRARIES = libcellsolve.la
libcellsolve_la_SOURCES =
libcellsolve_la_LIBADD = libcore.la
libcellsolve_la_LDFLAGS = -version-info $(LIBRARY_VERSION) -export-symbols-regex '^cellsolve_'
include_HEADERS = src/api/cellsolve.h
pkgconfig_DATA = cellsolve.pc

bin_PROGRAMS = cellsolve
cellsolve_SOURCES = $(cli_sources)
cellsolve_LDADD = libcore.la
dist_man_MANS = docs/cellsolve.1

completiondir = $(datadir)/bash-completion/completions
sampledir = $(pkgdatadir)/samples

install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(completiondir)" "$(DESTDIR)$(sampledir)"
	$(INSTALL_DATA) $(srcdir)/src/cli/completion.bash "$(DESTDIR)$(completiondir)/cellsolve"
	$(INSTALL_DATA) $(srcdir)/samples/*.* "$(DESTDIR)$(sampledir)"

uninstall-local:
	rm -f "$(DESTDIR)$(completiondir)/cellsolve"
	for sample in $(srcdir)/samples/*.*; do \
	    rm -f "$(DESTDIR)$(sampledir)/$${sample##*/}"; \
	done

test_flags = -I$(srcdir)/tests $(CHECK_CFLAGS) -DTEST_INSTALL \
	-DTEST_SOURCE_DIR='"$(abs_srcdir)"' -DTEST_BUILD_DIR='"$(abs_builddir)"'
check_PROGRAMS = run-tests
run_tests_SOURCES = $(test_sources)
run_tests_CPPFLAGS = $(AM_CPPFLAGS) $(test_flags)
run_tests_CFLAGS = $(common_flags)
run_tests_LDADD = libcore.la $(CHECK_LIBS)

# make check ONLY=table runs the tests whose file or name contains that word.
check-local: all $(check_PROGRAMS)
	@./run-tests $(ONLY)

bench: cellsolve$(EXEEXT)
	$(srcdir)/tests/bench/run.py ./cellsolve$(EXEEXT) $(ONLY)

# Needs clang and its flags for coverage: see tests/fuzz/run.
fuzzers: libcore.la
	for source in $(srcdir)/tests/fuzz/*.c; do \
	    $(LIBTOOL) --silent --tag=CC --mode=link $(CC) $(AM_CPPFLAGS) $(common_flags) $(CFLAGS) \
	        -fsanitize=fuzzer $$source libcore.la -o fuzz-$$(basename $$source .c) || exit; \
	done

docs: cellsolve$(EXEEXT)
	./cellsolve$(EXEEXT) functions --markdown -o $(srcdir)/docs/functions.md
	$(srcdir)/docs/update-options ./cellsolve$(EXEEXT) $(srcdir)/docs

list_code = find $(srcdir)/src $(srcdir)/tests -name

format:
	$(list_code) '*.[ch]' -exec clang-format -i {} +

lint:
	$(list_code) '*.[ch]' -exec clang-format --dry-run --Werror {} +
	$(list_code) '*.c' | xargs -P "$$(nproc)" -I {} \
	    clang-tidy --quiet {} -- -std=c11 -fno-caret-diagnostics $(DEFS) $(AM_CPPFLAGS) $(test_flags)

.PHONY: bench docs format fuzzers lint

CLEANFILES = fuzz-*
EXTRA_DIST = README README.md bootstrap samples .clang-format .clang-tidy \
	src/api/cellsolve.pc.in src/cli/completion.bash $(test_files)

# In EXTRA_DIST, the folder would be taken for the target of its name.
dist-hook:
	cp -Rf $(srcdir)/docs $(distdir)

include src/python/python.am
include src/libreoffice/extension.am
