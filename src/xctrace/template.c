/*
 * Nobody knows which parts of a template xctrace can do without, so this is the whole object graph
 * that Instruments saves, window layout included. It holds one instrument: beside a second one
 * the counter columns are reported to double, or to change order under an unchanged list of names.
 */
#include "xctrace/template.h"

#include <stdlib.h>
#include <string.h>

#include "util/clock.h"
#include "xctrace/archive.h"
#include "xctrace/counter_setup.h"

/* These only tie one template's parts together, so any will do. */
#define INSTRUMENT_UUID "5B0C7E52-31A4-4C8D-9E67-0D2F84A1C3B9"
#define TAB_UUID "A94E1D07-6C2B-4F53-8B18-E7350C9D62F4"
#define TRACKS_SCOPE 1

#define CONTROL_STATE "XRInstrumentControlState"
#define TIME_LIMIT (12 * 3600 * NS_PER_S)
#define DEFERRED_MODE 2

struct instrument {
	const char *id, *name, *brush, *detail;
};

static const struct instrument cpu_counters = { "com.apple.dt.instruments.cpu.counters",
						COUNTERS_INSTRUMENT, "Total PMC Values",
						"Total PMC Aggregation" };
static const struct instrument time_profiler = { "com.apple.xray.instrument-type.coresampler2",
						 "Time Profiler", "CPU Usage", "Samples" };

static plist_t add_control(struct archive *a, const char *classes, const struct entry *state,
			   const struct entry *switches)
{
	return archive_object(
		a, classes,
		ENTRIES({ "state", archive_mutable_dictionary(a, state) },
			{ "switchAttributes", archive_mutable_dictionary(a, switches) }));
}

static plist_t add_own_options(struct archive *a, const struct recipe *recipe)
{
	if (recipe->shape != SHAPE_MODERN)
		return add_control(a, CONTROL_STATE, NULL, NULL);

	char *json = counter_setup_json(recipe);
	plist_t encoded = archive_data(a, json, strlen(json));
	free(json);
	return add_control(a, CONTROL_STATE, ENTRIES({ "optionsEncoded", encoded }), NULL);
}

static plist_t add_settings(struct archive *a, const struct recipe *recipe)
{
	return archive_mutable_dictionary(
		a, ENTRIES({ "0", archive_integer(a, 0) }, { "1", archive_integer(a, 2) },
			   { "2", archive_integer(a, 0) }, { "3", archive_integer(a, 0) },
			   { "4", archive_integer(a, 0) }, { "5", archive_integer(a, 0) },
			   { "UUID", archive_text(a, INSTRUMENT_UUID) },
			   { "detailViewPreferences", archive_mutable_dictionary(a, NULL) },
			   { "recordingControlState", add_own_options(a, recipe) }));
}

static plist_t add_main_window(struct archive *a)
{
	plist_t tabs = plist_new_array();

	plist_array_append_item(
		tabs, archive_dictionary(a, ENTRIES({ "title", archive_text(a, "All Tracks") },
						    { "identifier", archive_text(a, TAB_UUID) })));
	return add_control(
		a, "XRMainWindowUserInterfaceControlMode XRTraceMode " CONTROL_STATE,
		ENTRIES({ "planesWidthIdentifier", archive_real(a, 300) },
			{ "currentLayout", archive_integer(a, 0) },
			{ "selectedRulerKind", archive_integer(a, 0) },
			{ "selectedTabIdentitfier", archive_text(a, TAB_UUID) }, /* sic */
			{ "tabItemsIdentifier", archive_array(a, tabs) }),
		NULL);
}

static plist_t add_fork(struct archive *a, const struct entry *modes)
{
	return archive_object(a, "XRIntKeyedDictionary",
			      ENTRIES({ "$0", plist_new_uint(1) }, { "$1", archive_integer(a, 0) },
				      { "$2", archive_mutable_dictionary(a, modes) }));
}

static plist_t add_layout(struct archive *a)
{
	plist_t window =
		add_fork(a, ENTRIES({ "MainWindow", add_main_window(a) },
				    { INSTRUMENT_UUID, add_control(a, CONTROL_STATE, NULL, NULL) },
				    { "instrument_" INSTRUMENT_UUID "-UIMode",
				      add_control(a, CONTROL_STATE, NULL, NULL) }));
	plist_t tracks =
		add_fork(a, ENTRIES({ "TracksControllerModePerScope",
				      add_control(a, "XRStrategyUIControllerMode " CONTROL_STATE,
						  NULL, NULL) }));
	plist_t forks = archive_object(a, "XRIntKeyedDictionary",
				       ENTRIES({ "$0", plist_new_uint(2) },
					       { "$1", archive_integer(a, 0) }, { "$2", window },
					       { "$3", archive_integer(a, TRACKS_SCOPE) },
					       { "$4", tracks }));

	return archive_object(a, "XRModeStore",
			      ENTRIES({ "nextForkID", plist_new_uint(1) },
				      { "globalForks", forks }));
}

/* Xcode 26 saves no names of views for CPU Counters. */
static plist_t add_views(struct archive *a, const struct recipe *recipe, const char *first,
			 const char *second)
{
	if (recipe->shape == SHAPE_MODERN)
		return archive_array(a, plist_new_array());
	return archive_object(a, "NSOrderedSet",
			      ENTRIES({ "NS.object.0", archive_mutable_text(a, first) },
				      { second ? "NS.object.1" : NULL,
					second ? archive_mutable_text(a, second) : NULL }));
}

static plist_t add_stubs(struct archive *a, const struct recipe *recipe,
			 const struct instrument *instrument)
{
	plist_t stub = archive_dictionary(
		a, ENTRIES({ "name", archive_text(a, instrument->name) },
			   { "identifier", archive_text(a, instrument->id) },
			   { "uuid", archive_text(a, instrument->id) },
			   { "brushes", add_views(a, recipe, instrument->brush, NULL) },
			   { "details", add_views(a, recipe, "Profile", instrument->detail) }));

	return archive_mutable_dictionary(a, ENTRIES({ instrument->id, stub }));
}

/* Each of the next three fills entries from `next` on, and returns where it stopped. */
static struct entry *put_switches(struct archive *a, const struct recipe *recipe,
				  struct entry *next)
{
	static const char *const off[] = { "recordKernelStack",	   "recordKernelStacks",
					   "highFrequency",	   "contextSwitchSampling",
					   "recordWaitingThreads", "detectPriorityInversions" };
	bool fast = recipe->shape == SHAPE_TIME_PROFILER && recipe_is_fast(recipe);

	for (size_t i = 0; i < ARRAY_SIZE(off); i++)
		*next++ = (struct entry){ off[i], archive_boolean(a, false) };
	*next++ = (struct entry){ "highFreqSampling", archive_boolean(a, fast) };
	*next++ = (struct entry){ "hangsThreshold", archive_integer(a, 2) };
	*next++ = (struct entry){ "sampleExpensiveCACommits", archive_integer(a, 0) };
	return next;
}

static struct entry *put_nulls(struct archive *a, const char *const *keys, struct entry *next)
{
	for (; *keys; keys++)
		*next++ = (struct entry){ *keys, archive_object(a, "NSNull", NULL) };
	return next;
}

/* The nested archive decides the events; pmcEvents is for display. */
static struct entry *put_classic(struct archive *a, const struct recipe *recipe, struct entry *next)
{
	plist_t names = plist_new_array();
	size_t length;
	char *events = counter_setup_archive(&recipe->events, &length);

	for (size_t i = 0; i < recipe->events.count; i++)
		plist_array_append_item(names,
					archive_text(a, counter_setup_name(recipe->events.at[i])));
	*next++ = (struct entry){ "pmcEvents", archive_array(a, names) };
	*next++ = (struct entry){ "pmcEventsWithFormulas", archive_data(a, events, length) };
	*next++ = (struct entry){ "samplingType",
				  archive_text(a, recipe->trigger ? "pmi" : "time") };
	if (recipe->trigger) {
		*next++ = (struct entry){ "pmiEvent",
					  archive_text(a, counter_setup_name(recipe->trigger)) };
		*next++ = (struct entry){ "pmiThreshold",
					  archive_integer(a, (long long)recipe->period) };
	} else {
		*next++ = (struct entry){
			"samplingRate", archive_integer(a, (long long)(recipe->period / NS_PER_US))
		};
	}
	free(events);
	return next;
}

static plist_t add_shared_options(struct archive *a, const struct recipe *recipe)
{
	static const char *const gpu_keys[] = { "counterdevice",	  "counterprofile",
						"counterscounterdevice",  "counterscounterprofile",
						"countersshaderprofiler", "shaderprofiler",
						"gpuperformancestate",	  NULL };
	static const char *const classic_keys[] = {
		"samplingType", "samplingRate",		 "pmiEvent", "pmiThreshold",
		"pmcEvents",	"pmcEventsWithFormulas", NULL
	};
	struct entry state[32] = { 0 };
	struct entry switches[16] = { 0 };
	struct entry *next = put_nulls(a, gpu_keys, put_switches(a, recipe, state));

	if (recipe->shape == SHAPE_CLASSIC)
		put_classic(a, recipe, next);
	else
		put_nulls(a, classic_keys, next);
	put_switches(a, recipe, switches);
	return add_control(a, CONTROL_STATE, state, switches);
}

static plist_t add_command(struct archive *a, const struct recipe *recipe)
{
	bool is_modern = recipe->shape == SHAPE_MODERN;
	plist_t limits =
		archive_object(a, "XRRecordingOptions",
			       ENTRIES({ "recordingMode", plist_new_uint(DEFERRED_MODE) },
				       { "supportsDeferredMode", plist_new_bool(true) },
				       { "supportsImmediateMode", plist_new_bool(!is_modern) },
				       { "supportsWindowedMode", plist_new_bool(true) },
				       { "timeLimit", plist_new_uint(TIME_LIMIT) },
				       { "windowLimit", plist_new_uint(0) }));

	return archive_object(
		a, "PFTInstrumentCommand",
		ENTRIES({ "$0", archive_nil() }, { "$1", archive_nil() }, { "$2", archive_nil() },
			{ "$3", limits }, { "_commandPurpose", plist_new_uint(1) },
			{ "_commandSource", archive_nil() }, { "_importers", archive_nil() },
			{ "_providers", archive_nil() }, { "_numberOfRuns", plist_new_uint(0) },
			{ "_startTime", plist_new_real(0) }, { "_endTime", plist_new_real(0) },
			{ "_skipPrivacyPrompts", plist_new_bool(false) },
			{ "_targetType", plist_new_uint(0) },
			{ "_recordingControlState", add_shared_options(a, recipe) },
			{ is_modern ? "_recordingFromTestRunner" : NULL,
			  is_modern ? plist_new_bool(false) : NULL }));
}

char *template_build(const struct recipe *recipe, size_t *length)
{
	const struct instrument *instrument = shape_has_counters(recipe->shape) ? &cpu_counters :
										  &time_profiler;
	struct archive *a = archive_new();
	plist_t chooser = archive_mutable_dictionary(
		a, ENTRIES({ "ui_default_target_type_in_chooser", archive_integer(a, 0) },
			   { "_selectedRunNumber", archive_integer(a, -1) }));

	return archive_finish(
		a,
		ENTRIES({ "$0", archive_integer(a, 1) },
			{ "$1", archive_mutable_text(a, instrument->id) },
			{ "$2", add_settings(a, recipe) },
			{ "com.apple.xray.owner.template", chooser },
			{ "com.apple.xray.owner.template.version", plist_new_real(2.1) },
			{ "com.apple.xray.owner.template.description",
			  archive_mutable_text(a, "Generated by xperf-shim.") },
			{ "com.apple.xray.owner.template.iconURL",
			  archive_mutable_text(a, "rsrc://templateCounters1") },
			{ "com.apple.xray.modeStore", add_layout(a) },
			{ "stubInfoByUUID", add_stubs(a, recipe, instrument) },
			{ "templateRunCommand", add_command(a, recipe) }),
		length);
}
