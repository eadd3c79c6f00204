package dev.lru.invalidation.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lru.freshness.Work;
import dev.lru.testing.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A request that waited out a pause of the whole JVM is served before the link's threads have read anything. */
class PausedJvmTest {

    private static final Duration BOUND = Duration.ofSeconds(1);
    private static final String SERVED = "served ";

    @RegisterExtension
    final Deployment deployment = new Deployment();

    @Test
    void itGetsNothingOld() throws Exception {
        RedisServer redis = deployment.redis();
        Process other =
                Jvm.command(OtherJvm.class, List.of(), "" + redis.port()).start();
        deployment.own(other::destroyForcibly);
        Instance writer = deployment.join(redis.port(), Deployment.PATIENT);
        PrintStream requests = new PrintStream(other.getOutputStream(), true, StandardCharsets.UTF_8);
        BufferedReader responses = other.inputReader(StandardCharsets.UTF_8);
        // On a busy machine it may clear for safety, so ask until a value is a hit.
        String row;
        int version = 0;
        do {
            row = "old" + version++;
            requests.println(row);
        } while (response(responses).equals("{1=" + row + "}"));

        Deployment.signal(other, "-STOP");
        writer.books().evict(1);
        requests.println("new");
        // The bound is in real time.
        Thread.sleep(BOUND.toMillis());
        Deployment.signal(other, "-CONT");

        assertThat(response(responses)).isEqualTo("{1=new}");
    }

    private static String response(BufferedReader output) throws Exception {
        return Work.elsewhere(() -> output.lines()
                .filter(line -> line.startsWith(SERVED))
                .findFirst()
                .orElseThrow()
                .substring(SERVED.length()));
    }

    /** Each line that it reads is the row's present value. It answers with a page that is derived from the row. */
    static final class OtherJvm {

        public static void main(String[] arguments) throws IOException {
            String bound = "lru.redis.max-staleness=" + BOUND.toMillis() + "ms";
            try (Instance reader = Instance.start(Integer.parseInt(arguments[0]), List.of(Tenants.class), bound)) {
                Tenants tenants = reader.awaitUp().context().getBean(Tenants.class);
                BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
                requests.lines()
                        .map(row -> tenants.page(1, () -> tenants.books(List.of(1), row)))
                        .forEach(page -> System.out.println(SERVED + page));
            }
        }
    }
}
