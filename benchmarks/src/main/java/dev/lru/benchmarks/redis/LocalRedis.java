package dev.lru.benchmarks.redis;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;

/** A redis-server on a free loopback port, and the applications that use it. */
public final class LocalRedis implements AutoCloseable {

    private static final String HOST = "127.0.0.1";
    private static final String WANTED = "dev\\.lru\\..*|.*\\.(Cache|Aop|DataRedis)AutoConfiguration";

    /** The settings with which our caches keep their values here too. */
    public static final List<String> SHARED = List.of(
            "lru.redis.enabled=true",
            "lru.defaults.shared=true",
            "lru.redis.secret=" + Base64.getEncoder().encodeToString(new SecureRandom().generateSeed(32)));

    /** @param reads how often Redis read from a client. Commands that arrive together count once. */
    public record Usage(long reads, long commands, double cpuSeconds) {
        /** Leaves out the two reads and the command that asking took. */
        public Usage since(Usage earlier) {
            return new Usage(
                    reads - earlier.reads - 2, commands - earlier.commands - 1, cpuSeconds - earlier.cpuSeconds);
        }
    }

    private final int port;
    private final Process server;

    public LocalRedis() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName(HOST))) {
            port = free.getLocalPort();
        }
        server = new ProcessBuilder("redis-server", "--bind", HOST, "--port", "" + port, "--save", "").start();
        Runtime.getRuntime().addShutdownHook(new Thread(server::destroy));
        if (server.inputReader().lines().noneMatch(line -> line.contains("Ready to accept connections"))) {
            throw new IOException("redis-server did not start on port " + port);
        }
    }

    /** {@link #SHARED}, and these settings. */
    static String[] shared(String... more) {
        return Stream.concat(SHARED.stream(), Stream.of(more)).toArray(String[]::new);
    }

    public int port() {
        return port;
    }

    /** What the server has done so far. */
    public Usage usage() throws IOException {
        Properties info = new Properties();
        info.load(new ProcessBuilder("redis-cli", "-h", HOST, "-p", "" + port, "info")
                .start()
                .inputReader());
        return new Usage(
                Long.parseLong(info.getProperty("total_reads_processed")),
                Long.parseLong(info.getProperty("total_commands_processed")),
                Double.parseDouble(info.getProperty("used_cpu_sys"))
                        + Double.parseDouble(info.getProperty("used_cpu_user")));
    }

    /** Starts an application with only the auto-configurations for caching and Redis. */
    ConfigurableApplicationContext application(Class<?> beans, String... settings) {
        List<String> unwanted = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> !name.matches(WANTED))
                .toList();
        return new SpringApplicationBuilder(Caching.class, beans)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties(Map.of("logging.level.root", "warn", "spring.autoconfigure.exclude", unwanted))
                .properties(settings)
                .run("--spring.data.redis.host=" + HOST, "--spring.data.redis.port=" + port);
    }

    @Override
    public void close() {
        server.destroy();
    }

    @EnableAutoConfiguration
    @EnableCaching
    static class Caching {}
}
