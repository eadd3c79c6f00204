package dev.lru.benchmarks.redis;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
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

    public int port() {
        return port;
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
