/* libFuzzer's entry for every parser of outside input. The first byte chooses the parser. */
#include <stdlib.h>
#include <unistd.h>

#include "events/plan.h"
#include "print/script.h"
#include "profile/input.h"
#include "util/file.h"
#include "xctrace/counter_setup.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_profile(const char *path)
{
	struct script_style style = { FIELDS_DEFAULT | FIELD_PID | FIELD_CPU };
	struct input input;
	struct error error;

	if (input_load(&input, path, NULL, &error)) {
		FILE *nowhere = fopen("/dev/null", "we");

		profile_select(&input.trace.table,
			       &(struct selection){ .period_ns = 7, .column = -1 });
		script_print(nowhere, &input.profile, &style);
		fclose(nowhere);
	}
	input_free(&input);
}

static void read_toc(const char *path)
{
	struct error error;
	struct toc toc;

	toc_read(&toc, path, 1, &error);
	toc_free(&toc);
}

static void read_kpep(const char *path)
{
	struct error error;
	struct kpep *kpep = kpep_load(path, &error);
	struct plan_request request = { kpep };
	struct events events = { 0 };
	struct lineup lineup;

	if (kpep &&
	    events_parse(&events, "cycles:u,branches,cache-misses,dTLB-loads", kpep, &error)) {
		for (size_t i = 0; i < events.count; i++) {
			event_resolve(&events.at[i], &(struct abilities){ kpep, false, PMU_ALL });
			if (event_needs_xctrace(&events.at[i]))
				VECTOR_PUSH(request.events, &events.at[i]);
		}
		plan_make(&request, 1, &lineup);
	}
	free(request.events.at);
	events_free(&events);
	kpep_free(kpep);
}

static void read_texts(const char *path)
{
	char *text = xcheck(file_read(path, NULL));
	struct events events = { 0 };
	struct error error;

	events_parse(&events, text, NULL, &error);
	free(counter_setup_options(&(struct recipe){ SHAPE_OPTIONS }, text));
	events_free(&events);
	free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static void (*const readers[])(const char *) = { read_profile, read_toc, read_kpep,
							 read_texts };
	struct error error;

	if (size && file_write("input", data + 1, size - 1, &error))
		readers[data[0] % ARRAY_SIZE(readers)]("input");
	return 0;
}
