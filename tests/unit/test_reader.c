#include <criterion/criterion.h>
#include <stdlib.h>

#include "fixtures.h"
#include "util/strings.h"

static uint64_t leaf_of(const char *stack)
{
	char *row = xasprintf("<row><sample-time>1</sample-time>%s</row>", stack);
	struct table table;
	struct error error;

	cr_assert(fixture_read(&table, row, &error), "%s", error.text);
	uint64_t pc = table.stacks.at[table.rows.at[0].stack].pc;
	table_free(&table);
	free(row);
	return pc;
}

#define FRAME(address, arch) \
	"<backtrace><frame addr='" address "'><binary arch='" arch "'/></frame></backtrace>"

Test(reader, the_bias_is_undone_for_each_architecture)
{
	cr_expect_eq(leaf_of(FRAME("0x1005", "arm64e")), 0x1004);
	cr_expect_eq(leaf_of(FRAME("0x1004", "arm64")), 0x1004);
	cr_expect_eq(leaf_of(FRAME("0x1004", "x86_64h")), 0x1003);
	cr_expect_eq(leaf_of(FRAME("0xfffffe0007004001", "arm64e")), 0xfffffe0007004000);
	cr_expect_eq(leaf_of("<backtrace><text-addresses>4099 0</text-addresses></backtrace>"),
		     4099);
	cr_expect_eq(leaf_of("<kperf-bt><text-address>4099</text-address></kperf-bt>"), 4099);
}

Test(reader, values_may_straddle_the_chunks_of_a_large_file)
{
	struct strings rows = { 0 };
	struct table table;
	struct error error;

	for (int i = 1; i <= 20000; i++)
		strings_take(&rows, xasprintf("<row><sample-time id='%d'>1234567%05d</sample-time>"
					      "<sentinel/></row>",
					      i, i));
	char *text = strings_join(rows.at, "");
	cr_assert(fixture_read(&table, text, &error), "%s", error.text);
	cr_assert_eq(table.rows.count, rows.count);
	for (size_t i = 0; i < rows.count; i++)
		cr_assert_eq(table.rows.at[i].time, 123456700001 + i);
	table_free(&table);
	free(text);
	strings_free(&rows);
}
