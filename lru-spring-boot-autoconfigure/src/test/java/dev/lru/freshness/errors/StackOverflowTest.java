package dev.lru.freshness.errors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.freshness.Work;
import dev.lru.testing.Jvm;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs {@link ErrorSweep} in two fresh JVMs at once. */
class StackOverflowTest {

    private static final Pattern INITIALISED = Pattern.compile("Initializing '(dev/lru/[^']*)' ");

    private static final String SHORT_TRACES = "-XX:MaxJavaStackTraceDepth=40";

    private static Future<String> interpreted;
    private static Future<String> compiled;

    @BeforeAll
    static void start() {
        interpreted = Work.start(() -> Jvm.run(
                ErrorSweep.class,
                "-Xlog:class+init=info",
                "-XX:CompileCommand=exclude,dev.lru.*::*",
                "-XX:CompileCommand=quiet",
                SHORT_TRACES));
        compiled = Work.start(() -> Jvm.run(ErrorSweep.class, SHORT_TRACES));
    }

    @Test
    void interpretedCodeSurvivesAnOverflowAtAnyDepth() throws Exception {
        assertThat(interpreted.get()).contains(ErrorSweep.ENDED);
    }

    @Test
    void compiledCodeSurvivesAnOverflowAtAnyDepth() throws Exception {
        assertThat(compiled.get()).contains(ErrorSweep.ENDED);
    }

    /** Expressions are compiled in a method's first call, which makes sure of its stack. */
    @Test
    void noClassOfACallsPathHasAnInitialiserLeftToRun() throws Exception {
        String[] log = interpreted.get().split(ErrorSweep.BEGUN);

        assertThat(log[0]).containsPattern(INITIALISED);
        assertThat(INITIALISED.matcher(log[1]).results().map(match -> match.group(1)))
                .as("classes that Classes.initialize must be given")
                .filteredOn(name ->
                        !name.startsWith("dev/lru/intercept/expression/") && !name.equals("dev/lru/freshness/Work"))
                .isEmpty();
    }
}
