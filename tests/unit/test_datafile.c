#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "fixtures.h"
#include "profile/datafile.h"

static char *bytes;
static size_t length;

static void write_sample_file(void)
{
	struct table table;
	struct error error;
	FILE *stream = open_memstream(&bytes, &length);

	cr_assert(fixture_read(
		&table,
		"<row><sample-time>5000000000</sample-time><backtrace id='1'>"
		"<frame name='leaf' addr='0x100001001'><binary path='/a' arch='arm64'/>"
		"</frame><frame addr='0x2000'/></backtrace></row>"
		"<row><sample-time>5000000007</sample-time><backtrace ref='1'/></row>",
		&error));
	uint64_t size = datafile_write(stream, &(struct profile){ &table, "cycles:u", true });
	fclose(stream);
	cr_assert_eq(size, length);
	table_free(&table);
}

static bool opens(size_t size, struct error *error)
{
	struct table table;
	FILE *stream = fmemopen(bytes, size, "r");
	bool ok = datafile_read(stream, "test", &(struct profile){ &table }, error);

	fclose(stream);
	table_free(&table);
	return ok;
}

TestSuite(datafile, .init = write_sample_file);

Test(datafile, what_is_written_is_read)
{
	struct table table;
	struct profile profile = { &table };
	struct error error;
	FILE *stream = fmemopen(bytes, length, "r");

	cr_assert(datafile_read(stream, "test", &profile, &error));
	cr_assert_eq(table.rows.count, 2);
	const struct stack *stack = &table.stacks.at[table.rows.at[1].stack];
	cr_expect_str_eq(profile.event, "cycles:u");
	cr_expect_eq(table.rows.at[1].time, 5000000007);
	cr_expect_eq(table.rows.at[1].core, TABLE_UNKNOWN);
	cr_expect_eq(stack->pc, 0x100001000);
	cr_expect_str_eq(table_frame(&table, stack, 0)->symbol, "leaf");
	cr_expect_null(table_frame(&table, stack, 1)->symbol);
	fclose(stream);
	table_free(&table);
}

Test(datafile, any_cut_or_changed_bit_is_noticed)
{
	struct error error;

	for (size_t size = 1; size < length; size++)
		cr_expect_not(opens(size, &error), "cut to %zu", size);
	for (size_t bit = 0; bit < 8 * length; bit++) {
		((uint8_t *)bytes)[bit / 8] ^= 1U << bit % 8;
		cr_expect_not(opens(length, &error), "bit %zu", bit);
		((uint8_t *)bytes)[bit / 8] ^= 1U << bit % 8;
	}
}

Test(datafile, a_later_format_is_named)
{
	struct error error;

	bytes[strlen(DATAFILE_MAGIC)] = DATAFILE_VERSION + 1;
	cr_assert_not(opens(length, &error));
	cr_expect_not_null(strstr(error.text, "upgrade"));
}
