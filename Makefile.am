# -std=c17 hides POSIX and the BSD calls; each system reads its own macro and ignores the other.
FEATURES = -D_GNU_SOURCE -D_DARWIN_C_SOURCE
AM_CPPFLAGS = $(FEATURES) -I$(srcdir)/src $(DEPS_CFLAGS)
AM_CFLAGS = -std=c17 $(WARNINGS)

bin_PROGRAMS = xperf-shim
dist_man_MANS = man/xperf-shim.1

# All but main() and the platform file, so that tests can link either platform.
ARFLAGS = cr
noinst_LIBRARIES = libxperf.a
libxperf_a_SOURCES = \
	src/cmd/commands.c src/cmd/commands.h \
	src/cmd/doctor.c \
	src/cmd/job.h \
	src/cmd/list.c \
	src/cmd/measure.c src/cmd/measure.h \
	src/cmd/options.c src/cmd/options.h \
	src/cmd/record.c \
	src/cmd/script.c \
	src/cmd/stat.c src/cmd/stat.h \
	src/cmd/stat_notes.c \
	src/cmd/stat_output.c \
	src/cmd/stat_report.c \
	src/cmd/stat_tables.c \
	src/counts/count.c src/counts/count.h \
	src/counts/sheet.c src/counts/sheet.h \
	src/counts/tally.c src/counts/tally.h \
	src/counts/verdict.c src/counts/verdict.h \
	src/doctor/bundle.c src/doctor/bundle.h \
	src/doctor/findings.c src/doctor/findings.h \
	src/doctor/routes.c src/doctor/routes.h \
	src/doctor/scrub.c src/doctor/scrub.h \
	src/doctor/tools.c src/doctor/tools.h \
	src/events/event.h \
	src/events/filter.c src/events/filter.h \
	src/events/generic.c src/events/generic.h \
	src/events/kpep.c src/events/kpep.h \
	src/events/plan.c src/events/plan.h \
	src/events/resolve.c \
	src/events/sampling.c src/events/sampling.h \
	src/events/syntax.c \
	src/jmh/caller.c src/jmh/caller.h \
	src/jmh/fork.c src/jmh/fork.h \
	src/jmh/host.c src/jmh/host.h \
	src/jmh/spelling.c src/jmh/spelling.h \
	src/platform/loop.c src/platform/loop.h \
	src/platform/platform.h \
	src/print/list.c src/print/list.h \
	src/print/script.c src/print/script.h \
	src/print/script_fields.c \
	src/print/stat.c src/print/stat.h \
	src/print/stat_csv.c \
	src/print/stat_text.c \
	src/profile/datafile.h \
	src/profile/datafile_read.c \
	src/profile/datafile_write.c \
	src/profile/input.c src/profile/input.h \
	src/profile/output.c src/profile/output.h \
	src/profile/profile.c src/profile/profile.h \
	src/run/follow.c src/run/follow.h \
	src/run/route.c src/run/route.h \
	src/run/selfcheck.c src/run/selfcheck.h \
	src/run/session.c src/run/session.h \
	src/run/setup.c src/run/setup.h \
	src/run/timeline.c src/run/timeline.h \
	src/run/tree.c src/run/tree.h \
	src/run/trial.c src/run/trial.h \
	src/run/workload.c src/run/workload.h \
	src/util/alloc.c src/util/alloc.h \
	src/util/cache.c src/util/cache.h \
	src/util/clock.c src/util/clock.h \
	src/util/error.c src/util/error.h \
	src/util/file.c src/util/file.h \
	src/util/intern.c src/util/intern.h \
	src/util/message.c src/util/message.h \
	src/util/number.c src/util/number.h \
	src/util/regex.c src/util/regex.h \
	src/util/scratch.c src/util/scratch.h \
	src/util/settings.c src/util/settings.h \
	src/util/signals.c src/util/signals.h \
	src/util/strings.c src/util/strings.h \
	src/util/subprocess.c src/util/subprocess.h \
	src/xctrace/archive.c src/xctrace/archive.h \
	src/xctrace/blocks.c src/xctrace/blocks.h \
	src/xctrace/cells.c src/xctrace/cells.h \
	src/xctrace/counter_setup.c src/xctrace/counter_setup.h \
	src/xctrace/diagnostics.c src/xctrace/diagnostics.h \
	src/xctrace/leaks.c src/xctrace/leaks.h \
	src/xctrace/locate.c src/xctrace/locate.h \
	src/xctrace/reader.c src/xctrace/reader.h \
	src/xctrace/recipe.h \
	src/xctrace/recorder.c src/xctrace/recorder.h \
	src/xctrace/table.c src/xctrace/table.h \
	src/xctrace/template.c src/xctrace/template.h \
	src/xctrace/toc.c src/xctrace/toc.h \
	src/xctrace/tokens.c src/xctrace/tokens.h \
	src/xctrace/trace.c src/xctrace/trace.h \
	src/xctrace/unbias.c src/xctrace/unbias.h \
	src/xctrace/xml.c src/xctrace/xml.h

if DARWIN
PLATFORM = src/platform/darwin.c
else
PLATFORM = src/platform/linux.c
endif

xperf_shim_SOURCES = src/main.c $(PLATFORM)
xperf_shim_LDADD = libxperf.a $(DEPS_LIBS)

# The Java helper becomes a C string, so that the program is one file.
BUILT_SOURCES = jmh-adapter/TimestampSpelling.inc
CLEANFILES = $(BUILT_SOURCES)
src/jmh/spelling.$(OBJEXT): jmh-adapter/TimestampSpelling.inc
jmh-adapter/TimestampSpelling.inc: jmh-adapter/TimestampSpelling.java
	$(AM_V_GEN)$(MKDIR_P) jmh-adapter && \
	$(SED) -e 's/[\\"]/\\&/g' -e 's/.*/"&\\n"/' $(srcdir)/jmh-adapter/TimestampSpelling.java >$@

EXTRA_DIST = LICENSE README.md docs jmh-adapter/TimestampSpelling.java \
	examples/run examples/pom.xml examples/chase.c examples/src \
	build-aux/check-darwin build-aux/prepare.sh

include tests/Makemodule.am
