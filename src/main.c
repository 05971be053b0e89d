#include "cmd/commands.h"
#include "util/clock.h"

int main(int argc, char **argv)
{
	clock_program_start();
	return commands_run(argv + (argc > 0));
}
