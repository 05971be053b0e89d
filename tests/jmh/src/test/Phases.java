package test;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.CompilerControl;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;

/**
 * Warms up in one method and is measured in another. The warm-up lasts until the process has used
 * PHASES_SWITCH_NS of CPU time, where the simulated counters change their rates. Each measured
 * iteration adds a line to the file PHASES_REPORT: CPU time at its start and end, and operations.
 */
@State(Scope.Benchmark)
public class Phases {
    private boolean isMeasured;
    private long startNs;
    private long operations;
    private long value = 1;

    /** JMH makes the instance. */
    public Phases() {}

    private static long cpuNs() {
        return ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class)
                .getProcessCpuTime();
    }

    @Setup(Level.Trial)
    public void compileBoth() {
        cpuNs();
        for (int i = 0; i < 20_000; i++) {
            value = measured(value) + warmUp(value);
        }
    }

    @Setup(Level.Iteration)
    public void begin(IterationParams iteration) {
        isMeasured = iteration.getType() == IterationType.MEASUREMENT;
        operations = 0;
        startNs = cpuNs();
    }

    @TearDown(Level.Iteration)
    public void end() throws IOException {
        if (isMeasured) {
            String line = new StringBuilder().append(startNs).append(' ').append(cpuNs())
                    .append(' ').append(operations).append('\n').toString();
            Files.writeString(Path.of(System.getenv("PHASES_REPORT")), line,
                    StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            return;
        }
        long switchNs = Long.parseLong(System.getenv("PHASES_SWITCH_NS"));
        while (cpuNs() < switchNs) {
            for (int i = 0; i < 500; i++) {
                value = warmUp(value);
            }
        }
    }

    @Benchmark
    public long work() {
        operations++;
        value = isMeasured ? measured(value) : warmUp(value);
        return value;
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static long measured(long seed) {
        for (int i = 0; i < 4000; i++) {
            seed = seed * 6364136223846793005L + (seed >>> 29);
        }
        return seed;
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static long warmUp(long seed) {
        for (int i = 0; i < 1000; i++) {
            seed = seed * 2862933555777941757L + (seed >>> 31);
        }
        return seed;
    }
}
