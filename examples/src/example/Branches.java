package example;

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** The same work on the same numbers. Only the order differs, and with it branch-misses. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(2) // the events of an M1 take two turns
public class Branches {
    private final int[] shuffled = new Random(1).ints(200_000).toArray();
    private final int[] sorted = Arrays.stream(shuffled).sorted().toArray();

    /** JMH makes the instance. */
    public Branches() {}

    @Benchmark
    public void shuffled(Blackhole sink) {
        keepPositive(shuffled, sink);
    }

    @Benchmark
    public void sorted(Blackhole sink) {
        keepPositive(sorted, sink);
    }

    private static void keepPositive(int[] numbers, Blackhole sink) {
        for (int number : numbers) {
            if (number > 0) {
                sink.consume(number);
            }
        }
    }
}
