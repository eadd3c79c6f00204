package dev.lru.benchmarks.storefront;

import dev.lru.benchmarks.Application;
import dev.lru.benchmarks.Trace;
import dev.lru.benchmarks.redis.LocalRedis;
import dev.lru.testing.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import joptsimple.OptionException;
import joptsimple.OptionParser;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.Assert;

/**
 * Replays a trace against each deployment, from empty caches and a new database, and prints the figures. Three instances
 * restart one by one, after 40%, 50% and 60% of the requests. No request is sent during a restart, so the counts do not
 * rest on how long that takes. All deployments share this JVM, whose code a shorter replay warms for each of them first.
 */
public final class Storefront {

    private static final String USAGE = "benchmarks/run --shop --trace FILE [--requests N] [--warm-up N] [FILTER...]\n"
            + "  FILTER is a regular expression to find in "
            + Arrays.stream(Deployment.values()).map(Deployment::label).toList();

    private static final String HEADS = """

            | Instances | Cache | Queries | Details | Lists | Searches | Requests/s | Stale answers \
            | Redis round trips | Redis commands | Redis CPU, s |
            |--:|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|""";

    private Storefront() {}

    public static void main(String[] args) throws IOException {
        try {
            compare(args);
        } catch (OptionException | IllegalArgumentException wrong) {
            System.err.println(wrong.getMessage() + "\n\n" + USAGE);
            System.exit(1);
        }
    }

    private static void compare(String[] args) throws IOException {
        OptionParser parser = new OptionParser();
        OptionSpec<String> filters = parser.nonOptions();
        OptionSpec<String> file = parser.accepts("trace").withRequiredArg().required();
        OptionSpec<Integer> requests = parser.accepts("requests")
                .withRequiredArg()
                .ofType(Integer.class)
                .defaultsTo(100_000);
        OptionSpec<Integer> warmUp = parser.accepts("warm-up")
                .withRequiredArg()
                .ofType(Integer.class)
                .defaultsTo(20_000);
        OptionSet given = parser.parse(args);
        Pattern filter = Pattern.compile(String.join("|", given.valuesOf(filters)));
        List<Deployment> chosen = Arrays.stream(Deployment.values())
                .filter(deployment -> filter.matcher(deployment.label()).find())
                .toList();
        Assert.notEmpty(chosen, "No deployment's name matches " + filter);
        Assert.isTrue(Files.isRegularFile(Path.of(given.valueOf(file))), "There is no file " + given.valueOf(file));
        Assert.isTrue(given.valueOf(requests) > 0, "--requests must be at least 1");
        Trace trace = Trace.of(Path.of(given.valueOf(file)));

        if (given.valueOf(warmUp) > 0) {
            Script warming = new Script(trace.first(given.valueOf(warmUp)).keys());
            for (Deployment deployment : chosen) {
                System.err.println("Warming up: " + replay(deployment, warming, 1));
            }
        }
        Script script = new Script(trace.first(given.valueOf(requests)).keys());
        List<String> rows = new ArrayList<>();
        for (Deployment deployment : chosen) {
            System.err.println("Measuring " + deployment.label());
            rows.add(replay(deployment, script, deployment.instances));
        }
        System.out.printf(
                Locale.ROOT,
                "%n%,d requests. %d cores, JDK %s.%nQueries are those of reads. Redis's commands include those in scripts.%n%s%n",
                script.requests.size(),
                Runtime.getRuntime().availableProcessors(),
                Runtime.version(),
                HEADS);
        rows.forEach(System.out::println);
    }

    /** Returns a row of the table. */
    private static String replay(Deployment deployment, Script script, int count) throws IOException {
        String database = Postgres.newDatabase();
        script.createTable(new JdbcTemplate(new DriverManagerDataSource(database)));
        Pages.Queries queries = new Pages.Queries();
        Customers customers = new Customers(script);
        int requests = script.requests.size();
        List<ConfigurableApplicationContext> instances = new ArrayList<>();
        try (LocalRedis redis = new LocalRedis()) {
            LocalRedis.Usage used;
            try {
                while (instances.size() < count) {
                    instances.add(deployment.startInstance(database, redis.port(), queries));
                }
                LocalRedis.Usage before = redis.usage();
                for (int i = 0; i < count && count > 1; i++) {
                    customers.sendUpTo(requests / 10 * (4 + i), addressesOf(instances));
                    instances.get(i).close();
                    instances.set(i, deployment.startInstance(database, redis.port(), queries));
                }
                customers.sendUpTo(requests, addressesOf(instances));
                used = redis.usage().since(before);
            } finally {
                instances.forEach(ConfigurableApplicationContext::close);
            }
            long details = queries.details().sum();
            long lists = queries.lists().sum();
            long searches = queries.searches().sum();
            return String.format(
                    Locale.ROOT,
                    "| %d | %s | %,d | %,d | %,d | %,d | %,.0f | %,d | %,d | %,d | %.1f |",
                    count,
                    deployment.heading,
                    details + lists + searches,
                    details,
                    lists,
                    searches,
                    requests / (customers.nanos / 1e9),
                    customers.stale.sum(),
                    used.reads(),
                    used.commands(),
                    used.cpuSeconds());
        }
    }

    private static List<String> addressesOf(List<ConfigurableApplicationContext> instances) {
        return instances.stream().map(Application::address).toList();
    }
}
